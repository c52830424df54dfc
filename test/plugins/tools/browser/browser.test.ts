import { pathToFileURL } from "node:url";
import { beforeEach, expect, test } from "vitest";
import { call, scriptedModel } from "../../../support/model-server.ts";
import { freePort } from "../../../support/processes.ts";
import { needs } from "../../../support/programs.ts";
import { pathOf } from "../../../support/program-paths.ts";
import { tempProject } from "../../../support/project.ts";
import { redirectTo, startSite } from "../../../support/site.ts";
import { toolCaller } from "../../../support/tools.ts";

const SHOP = {
  "/": `<title>Shop</title><h1>Shop</h1><img src="/gone.png" alt=""><script>console.log("shop loaded")</script>
    <button style="position:absolute;left:100px;top:200px;width:80px;height:40px" onclick="this.textContent = confirm('Sure?') ? 'Bought' : 'Kept'">Buy</button>
    <form action="/found"><input name="q" aria-label="Find"><select name="size"><option>S<option>L</select></form>
    <a href="/other" target="_blank">Other</a><iframe src="/inner"></iframe><div style="height:3000px"></div>`,
  "/inner": "<button onclick=\"setTimeout(() => this.outerHTML = '<p>Paid</p>', 200)\">Pay</button>",
  "/found": "<title>Found</title>",
  "/other": "<title>Second page</title><script>console.warn('other loaded')</script>",
};

beforeEach(() => needs("chromium"));

async function browserIn(project = tempProject(), options?) {
  const use = await toolCaller(project, options);
  return Object.assign(async (name, input = {}) => (await use(`browser_${name}`, input)).text, { use });
}

test("the agent starts a dev server, finds a console error, fixes it and confirms it", async () => {
  const port = await freePort();
  const project = tempProject({
    "serve.js": `require("http").createServer((req, res) => res.end(require("fs").readFileSync("index.html"))).listen(${port}, "127.0.0.1", () => console.log("listening"))`,
    "index.html": '<!doctype html><h1>Loading</h1><script>documnet.querySelector("h1").textContent = "Ready"</script>',
  });
  const model = await scriptedModel([
    call("shell_start", { name: "dev", command: "node serve.js", until: "listening" }),
    call("browser_navigate", { url: `127.0.0.1:${port}` }),
    call("edit_file", { path: "index.html", old_string: "documnet", new_string: "document" }),
    call("browser_reload"),
  ]);
  expect((await project.run(["-y", "Fix the page"], { model })).status).toBe(0);
  const [, broken, , fixed] = model.toolResults();
  expect(broken).toMatch(/documnet is not defined.*heading "Loading"/s);
  expect(fixed).toMatch(/Console: none.*heading "Ready"/s);
  await expect(fetch(`http://127.0.0.1:${port}`)).rejects.toThrow("fetch failed");
});

test("it operates a page, its frames and its tabs, and publishes frames with the click", async () => {
  const [site, browser] = [await startSite(SHOP), await browserIn()];
  const frames = [];
  (await browser.use.workspace.get("browser-preview")).onFrame((frame) => frames.push(frame));
  expect(await browser("navigate", { url: site.url })).toMatch(
    /log: shop loaded.*gone\.png 404.*1 http.*\/inner.*button "Buy"/s,
  );
  expect(await browser("click", { selector: "text=Buy" })).toContain("dismissed: Sure?");
  await browser("click", { selector: 'role=button[name="Kept"]', dialog: "" });
  expect(await browser("evaluate", { expression: "() => document.querySelector('button').textContent" })).toContain(
    '"Bought"',
  );
  for (const expression of ["await Promise.resolve(6 * 7)", "const half = await 21; return half * 2;"])
    expect(await browser("evaluate", { expression })).toMatch(/\n42$/);
  await expect
    .poll(() => frames.at(-1), { timeout: 30_000 })
    .toMatchObject({ title: "Shop", width: 1280, click: { x: 140, y: 220 } });

  await browser("click", { selector: "text=Pay", frame: "inner" });
  await browser("wait", { selector: "text=Paid", frame: 1 });
  expect(await browser("snapshot", { frame: 1 })).toContain("paragraph: Paid");
  expect(await browser("scroll", { y: 500 })).toContain("Scrolled to 500");
  expect((await browser.use("browser_screenshot", { fullPage: true })).images).toMatchObject([
    { mediaType: "image/jpeg" },
  ]);

  await browser("click", { selector: "text=Other" });
  await expect.poll(() => browser("tabs"), { timeout: 30_000 }).toContain("1 Second page");
  await browser("tabs", { action: "switch", tab: "second" });
  expect(await browser("snapshot")).not.toContain("shop loaded");
  await browser("tabs", { action: "close", tab: 1 });
  expect(await browser("snapshot")).not.toContain("other loaded");

  await browser("type", { selector: "select", text: "L" });
  await browser("type", { selector: "input", text: "red hat" });
  expect(await browser("press", { key: "Enter", selector: "input" })).toContain("/found?q=red+hat&size=L");
  expect(await browser("back")).toMatch(/^Shop/);
  expect(await browser("forward")).toMatch(/^Found/);
  await browser("tabs", { action: "close" });
  expect(frames.at(-1)).toBeUndefined();
});

test("frames keep coming during a run in which the browser is not touched", async () => {
  const [site, browser] = [await startSite(SHOP), await browserIn()];
  await browser("navigate", { url: site.url });
  let count = 0;
  (await browser.use.workspace.get("browser-preview")).onFrame(() => count++);
  browser.use.model.add(
    async () => (await expect.poll(() => count, { timeout: 60_000 }).toBeGreaterThan(2), { text: "Done." }),
  );
  await browser.use.prompt();
  expect(count).toBeGreaterThan(2);
});

test("a stuck page is closed at the time limit, and the next one works", async () => {
  const site = await startSite(SHOP);
  const browser = await browserIn();
  await browser("navigate", { url: site.url });
  // Only the stuck call gets the short limit, because a browser can be slow to start.
  await browser.use.workspace.saveSetting("toolTimeoutSeconds", 2);
  expect(await browser("evaluate", { expression: "for (;;);" })).toMatch(/not responding|Timed out/);
  await browser.use.workspace.saveSetting("toolTimeoutSeconds", undefined);
  expect(await browser("navigate", { url: `${site.url}/found` })).toMatch(/^Found/);
});

test("file addresses obey the file rules, also when a page asks, and a denied host is not shown", async () => {
  const site = await startSite({
    "/": "denied text",
    "/away": (req, res) => redirectTo(`http://localhost:${site.port}/`)(req, res),
  });
  const files = {
    ".env": "TOKEN=abc123",
    "a.html": '<h1>Local</h1><iframe src=".env"></iframe><a href="../user/.gitconfig">Out</a>',
  };
  const project = tempProject(files, { home: { "settings.json": { hostDenylist: ["localhost"] } } });
  const browser = await browserIn(project);
  expect(await browser("navigate", { url: pathToFileURL(project.path(".env")).href })).toContain("credential");
  expect(await browser("navigate", { url: `view-source:${pathToFileURL(project.path(".env")).href}` })).toContain(
    "does not open",
  );
  expect(await browser("navigate", { url: "a.html" })).toMatch(/\.env is protected.*heading "Local"/s);
  expect(await browser("snapshot", { frame: 1 })).not.toContain("abc123");
  expect((await browser("click", { selector: "text=Out" })) + (await browser("snapshot"))).not.toContain(
    "example.invalid",
  );
  expect(await browser("navigate", { url: `${site.url}/away` })).toBe(
    "The browser left the page, because localhost is listed in hostDenylist.",
  );
});

test("an installed Firefox can be controlled, and with no browser the error says how to get one", async () => {
  needs("firefox-esr");
  const browserPath = pathOf("firefox-esr");
  const site = await startSite(SHOP);
  // Whatever else Firefox asks for at its start goes to this site too.
  const env = { http_proxy: site.url, https_proxy: site.url };
  const firefox = await browserIn(tempProject({}, { home: { "settings.json": { browserPath } } }), { env });
  expect(await firefox("navigate", { url: site.url })).toContain('button "Buy"');
  const none = await browserIn(tempProject({}, { home: { "settings.json": { browserPath: "/no/browser" } } }));
  expect(await none("navigate", { url: site.url })).toContain("can install Chrome");
});

test("a page's WebSocket does not reach a denied host", async () => {
  const site = await startSite({ "/": "<title>Chat</title>" });
  const home = { "settings.json": { hostDenylist: ["localhost"] } };
  const browser = await browserIn(tempProject({}, { home }));
  await browser("navigate", { url: site.url });
  for (const host of ["localhost", "127.0.0.1"])
    await browser("evaluate", {
      expression: `new Promise((end) => (new WebSocket("ws://${host}:${site.port}/socket").onclose = () => end()))`,
    });
  expect(site.requests.filter(({ url }) => url.pathname === "/socket").map(({ url }) => url.hostname)).toEqual([
    "127.0.0.1",
  ]);
});
