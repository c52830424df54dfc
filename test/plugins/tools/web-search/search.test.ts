import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { tempProject } from "../../../support/project.ts";
import { startSite } from "../../../support/site.ts";
import { toolCaller } from "../../../support/tools.ts";

const QUERY = "a&b #c";
const result = (kind, href) =>
  `<div class="web-result ${kind}"><a class="result__a" href="${href}">Duck</a><a class="result__snippet">Qua<b>ck</b></a></div>`;
const ENGINES = {
  "/searx/search": { results: [{ title: "Searx", url: "https://s.test/", content: "Meta" }] },
  "/brave": {
    web: { results: [{ title: "Brave", url: "https://b.test/", description: "<strong>Bold</strong> &amp; true" }] },
  },
  "/serper": { organic: [{ title: "Serper", link: "https://g.test/", snippet: "Snip" }] },
  "/duck":
    result("result--ad", "https://ad.test/") + result("", "//duckduckgo.com/l/?uddg=https%3A%2F%2Fd.test%2F&amp;rut=1"),
};

async function search({ routes = {}, env = {}, searxng = false, ...more } = {}) {
  const site = await startSite({ ...ENGINES, ...routes });
  const addresses = {
    braveSearchUrl: `${site.url}/brave`,
    serperUrl: `${site.url}/serper`,
    duckDuckGoUrl: `${site.url}/duck`,
  };
  const project = tempProject(
    {},
    { home: { "settings.json": { ...addresses, ...(searxng && { searxngUrl: `${site.url}/searx/` }), ...more } } },
  );
  const use = await toolCaller(project, { env });
  return { ...(await use("web_search", { query: QUERY })), request: site.requests[0], use, project };
}

test("the engine is chosen by what is set up, and each one's reply is read", async () => {
  const duck = await search();
  expect(duck.text).toBe("From duckduckgo:\n\nDuck\nhttps://d.test/\nQuack");
  expect(new URLSearchParams(duck.request.body).get("q")).toBe(QUERY);
  const serper = await search({ env: { SERPER_API_KEY: "serper-secret-key" } });
  expect(serper.text).toContain("Serper\nhttps://g.test/\nSnip");
  expect([serper.request.headers["x-api-key"], JSON.parse(serper.request.body).q]).toEqual([
    "serper-secret-key",
    QUERY,
  ]);
  const brave = await search({ env: { BRAVE_API_KEY: "brave-secret-key" } });
  expect(brave.text).toContain("Bold & true");
  expect([brave.request.headers["x-subscription-token"], brave.request.url.searchParams.get("q")]).toEqual([
    "brave-secret-key",
    QUERY,
  ]);
  expect((await brave.use("run_command", { command: "echo [$BRAVE_API_KEY]" })).text).toBe("[]");
  expect(readFileSync(brave.project.logs()[0], "utf8")).not.toContain("brave-secret-key");
  expect((await search({ searxng: true })).text).toContain("Searx\nhttps://s.test/\nMeta");
});

test("the configured order applies, and a failure is explained before the next engine is tried", async () => {
  expect((await search({ searxng: true, searchProvider: "DuckDuckGo, searxng" })).text).toContain("From duckduckgo");
  const refusing = { "/searx/search": (_, res) => res.writeHead(403).end() };
  expect((await search({ searxng: true, routes: refusing })).text).toMatch(/search\.formats.*From duckduckgo/s);
  expect(await search({ routes: { "/duck": '<form id="challenge-form"></form>' } })).toMatchObject({
    status: "failed",
    text: expect.stringContaining("CAPTCHA"),
  });
  expect((await search({ searchProvider: "brav" })).text).toContain('"brave"?');
  expect((await search({ searchProvider: "brave" })).text).toContain("search-key");
});

test("each service's error responses are understood", async () => {
  const answer = (status, body) => (_, res) => res.writeHead(status).end(JSON.stringify(body));
  const { text } = await search({
    env: { BRAVE_API_KEY: "brave-secret-key", SERPER_API_KEY: "serper-secret-key" },
    routes: {
      "/brave": answer(422, { error: { code: "SUBSCRIPTION_TOKEN_INVALID" } }),
      "/serper": answer(400, { message: "Not enough credits", statusCode: 400 }),
      "/duck": answer(202, ""),
    },
  });
  expect(text).toMatch(
    /brave failed: The API key was rejected.*\nserper failed.*Not enough credits\nduckduckgo failed.*CAPTCHA/,
  );
});

test("a password in SearXNG's address is sent as a login, and not shown", async () => {
  const site = await startSite(ENGINES);
  const { text } = await search({ searxngUrl: `${site.url.replace("//", "//ada:p%40ss@")}/searx` });
  expect(text).toBe("From searxng:\n\nSearx\nhttps://s.test/\nMeta");
  expect(site.requests[0].headers.authorization).toBe(`Basic ${btoa("ada:p@ss")}`);
});
