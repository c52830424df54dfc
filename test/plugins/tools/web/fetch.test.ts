import { gzipSync } from "node:zlib";
import { expect, test } from "vitest";
import { reachOf } from "../../../../plugins/support/http/public/reach.ts";
import { call, scriptedModel } from "../../../support/model-server.ts";
import { tempProject } from "../../../support/project.ts";
import { redirectTo, startSite } from "../../../support/site.ts";
import { toolCaller } from "../../../support/tools.ts";

const PAGE = `<!doctype html><html><head><title>Guide</title><script>track()</script></head><body><nav>Menu</nav><main>
<h2>Set up</h2><p>See <a href="../more?a=1&amp;b=2">more</a>.</p><pre>a_b *c*\n  d</pre>
<table><tr><th>Key</th></tr><tr><td>port</td></tr></table></main><footer>Legal</footer></body></html>`;
const TRUSTED = { overrides: { trustedHosts: ["127.0.0.1"] } };
const sending = (headers, body) => (_, res) => res.writeHead(200, headers).end(body);

test("a page comes as Markdown, and other kinds as what they are", async () => {
  const site = await startSite({
    "/docs/guide": PAGE,
    "/moved": redirectTo("/docs/guide"),
    "/loop": redirectTo("/loop"),
    "/data": { a: 1 },
    "/latin": sending({ "content-type": "text/plain; charset=ISO-8859-1" }, Buffer.from("café", "latin1")),
    "/pdf": sending({ "content-type": "application/pdf" }, "%PDF"),
    "/bomb": sending({ "content-encoding": "gzip" }, gzipSync(Buffer.alloc(200 << 20, "a"))),
    "/deep": `${"<div>".repeat(2000)}bottom`,
  });
  const use = await toolCaller(tempProject(), TRUSTED);
  const get = async (path) => (await use("fetch_web", { url: site.url + path })).text;
  const markdown = `# Guide\n\n## Set up\n\nSee [more](${site.url}/more?a=1&b=2).\n\n\`\`\`\na_b *c*\n  d\n\`\`\`\n\n| Key |\n| --- |\n| port |`;
  expect(await get("/moved")).toBe(`${site.url}/docs/guide\n\n${markdown}`);
  const expected = {
    data: '{"a":1}',
    latin: "café",
    pdf: "application/pdf",
    bomb: "limit of 3 MiB",
    deep: "bottom",
    loop: "more than 10",
    none: "returned HTTP 404",
  };
  for (const [path, text] of Object.entries(expected)) expect(await get(`/${path}`)).toContain(text);
  expect((await use("fetch_web", { url: "file:///etc/hosts" })).text).toContain("not a web address");
  await use.prompt(`Read @${site.url}/docs/guide`);
  expect(use.events("user").at(-1).attachments[0].text).toContain(markdown);
});

test("a private address asks even in Open access", async () => {
  const [site, project] = [await startSite({ "/": "inside" }), tempProject()];
  const model = await scriptedModel([call("fetch_web", { url: `http://2130706433:${site.port}` })]);
  expect((await project.run(["-y", "Go"], { model })).status).toBe(3);
  expect(site.requests).toEqual([]);
  await project.run(["approve"], { model });
  expect(model.lastToolResult()).toContain("inside");
});

test("each redirect is judged by its own host", async () => {
  const inner = await startSite({ "/": "inside" });
  // It stands for the public web, by being the proxy.
  const proxy = await startSite({
    "/in": redirectTo(inner.url),
    "/bad": redirectTo("http://cdn.bad.test/"),
    "/on": redirectTo("http://other.test/"),
    "/": "arrived",
  });
  const options = (overrides) => ({
    env: { HTTP_PROXY: proxy.url },
    overrides: { hostDenylist: ["https://Bad.test/"], ...overrides },
  });
  const open = await toolCaller(tempProject(), options({}));
  expect((await open("fetch_web", { url: "http://docs.test/on" })).text).toContain("arrived");
  for (const path of ["in", "bad"])
    expect((await open("fetch_web", { url: `http://docs.test/${path}` })).text).toContain("which was not fetched");
  expect((await open("fetch_web", { url: "http://bad.test./" })).status).toBe("denied");
  const asking = await toolCaller(tempProject(), options({ approvalMode: "ask", trustedHosts: ["docs.test"] }));
  expect((await asking("fetch_web", { url: "http://docs.test/on" })).text).toContain("which was not fetched");
  expect(inner.requests).toEqual([]);
  expect(proxy.requests.map(({ url }) => url.hostname)).not.toContain("cdn.bad.test");
});

test("addresses are sorted by reach in any spelling", () => {
  const hosts = {
    loopback: ["localhost.", "app.LOCALHOST", "127.9.9.9", "0.0.0.0", "[::1]", "[::]", "[::ffff:7f00:1]"],
    private: [
      "10.1.1.1",
      "172.31.0.1",
      "192.168.0.1",
      "169.254.1.1",
      "100.64.0.1",
      "[fd00::1]",
      "[::ffff:a00:1]",
      "printer",
      "db.internal",
    ],
    public: ["example.com", "172.32.0.1", "[2001:db8::1]", "localhost.example.com"],
  };
  for (const [reach, names] of Object.entries(hosts))
    expect(names.filter((name) => reachOf(name) !== reach)).toEqual([]);
});

test("pages are read as servers really send them", async () => {
  const old = '<head><meta charset="iso-8859-1"><base href="/v2/"></head><body>café <a href="a">more</a></body>';
  const site = await startSite({
    "/old": sending({ "content-type": "text/html" }, Buffer.from(old, "latin1")),
    "/odd": sending({ "content-type": "text/html; charset=none" }, "<p>hello"),
    "/readme": sending({ "content-type": "application/octet-stream" }, "# Read me"),
    "/program": sending({ "content-type": "application/octet-stream" }, "ELF\0"),
    "/word": sending({ "content-type": "application/vnd.openxmlformats-officedocument" }, "PK"),
  });
  const use = await toolCaller(tempProject(), TRUSTED);
  const expected = {
    old: `café [more](${site.url}/v2/a)`,
    odd: "hello",
    readme: "# Read me",
    program: "cannot be read as text",
    word: "cannot be read as text",
  };
  for (const [path, text] of Object.entries(expected))
    expect((await use("fetch_web", { url: `127.0.0.1:${site.port}/${path}` })).text).toContain(text);
});
