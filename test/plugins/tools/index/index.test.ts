import fs from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { call, say, scriptedModel, withoutFacts } from "../../../support/model-server.ts";
import { openSession } from "../../../support/plugins.ts";
import { tempProject } from "../../../support/project.ts";
import { serviceDouble } from "../../../support/service.ts";
import { toolCaller } from "../../../support/tools.ts";

const FILES = {
  "package.json": { bin: { shop: "src/start.js" }, dependencies: { express: "5" } },
  "src/upload.ts": "export class Uploader {\n  retryUpload() {\n    return 1;\n  }\n}\n",
  "src/invoice.py": "def total_price():\n    return 2\n",
  "test/upload.test.ts": "// retry upload\n",
};
const paths = (hits) => hits.map(({ path }) => path);
const lastUserText = (model) =>
  withoutFacts(model.requests.at(-1).messages.findLast(({ role }) => role === "user").content);
const stored = (project) =>
  fs
    .readdirSync(join(project.home, "index"), { recursive: true, withFileTypes: true })
    .filter((entry) => entry.isFile())
    .map((entry) => join(entry.parentPath, entry.name));
const segments = (project) => stored(project).filter((path) => path.endsWith(".v1"));

async function json(project, ...args) {
  const { status, stdout, stderr } = await project.run([...args, "--json"]);
  expect(status, stderr).toBe(0);
  return JSON.parse(stdout);
}

async function built(project, options?) {
  const index = await (await project.open(options)).workspace.get("code-index");
  await index.refresh();
  return index;
}

test("the commands search by stems and parts of names, describe the project and rebuild", async () => {
  const project = tempProject(FILES);
  const { items, problems } = await json(project, "index", "search", "retrying", "uploads");
  expect(paths(items)).toEqual(["src/upload.ts", "test/upload.test.ts"]);
  expect(items[0]).toMatchObject({ name: "retryUpload", language: "TypeScript", score: 1 });
  expect(problems).toEqual([]);
  const info = { files: 4, symbols: 3, frameworks: ["Express"], entryPoints: ["src/start.js"], testFiles: 1 };
  expect(await json(project, "index", "info")).toMatchObject({ ...info, state: "ready" });
  const before = segments(project);
  expect((await project.run(["/reindex"])).stdout).toContain("Index: 4 files, 3 symbols");
  expect(segments(project)).not.toContain(before[0]);
  expect(await project.run(["index", "search", "a", "--limit", "x"])).toMatchObject({ status: 2 });
});

test("a refresh reads only what changed, forgets what is gone, and merges small segments", async () => {
  const project = tempProject(FILES);
  const index = await built(project);
  const first = segments(project);
  await index.refresh();
  expect(segments(project)).toEqual(first);
  for (let round = 0; round < 30; round++) {
    project.write({ [`more/${round}.go`]: `package a\nfunc Step${round}() {}\n` });
    await index.refresh([`more/${round}.go`]);
  }
  expect(segments(project).length).toBeLessThan(15);
  project.write({ "src/invoice.py": "def net_amount():\n    pass\n" });
  fs.rmSync(project.path("src/upload.ts"));
  await index.refresh(["src/invoice.py", "src/upload.ts"]);
  expect(await index.search("total price")).toEqual([]);
  expect(paths(await index.search("net amounts"))).toEqual(["src/invoice.py"]);
  expect(paths(await index.search("step3"))).toEqual(["more/3.go"]);
  expect(await index.symbols("Step3")).toMatchObject([{ path: "more/3.go", line: 2 }]);
  expect(await index.info()).toMatchObject({ files: 33, symbols: 31 });
});

test("ignored and credential files are not stored, and a new rule applies before the next refresh", async () => {
  const hidden = Object.fromEntries(
    ["out/a.js", "private/b.js", ".env", ".aws/c.js"].map((path) => [path, "function zebra() {}"]),
  );
  const project = tempProject({ ...FILES, ...hidden, ".gitignore": "out\n", ".sleepycodeignore": "private\n" });
  fs.symlinkSync(project.path(".env"), project.path("link.js"));
  const index = await built(project);
  await index.refresh(Object.keys(hidden));
  const everything = () =>
    stored(project)
      .map((path) => fs.readFileSync(path, "latin1"))
      .join();
  expect(await index.search("zebra")).toEqual([]);
  expect(everything()).not.toMatch(/zebra|private\/b/);
  project.write({ ".sleepycodeignore": "private\ninvoice.py\n" });
  expect([await index.search("total price"), await index.symbols("total_price")]).toEqual([[], []]);
  expect(everything()).toContain("total_price");
  await index.refresh();
  expect(everything()).not.toContain("total_price");
});

test("an import and a recent commit each rank a file above an identical one", async () => {
  const twin = "export const cache = 1;\n";
  const project = tempProject(
    { "a.ts": twin, "m.ts": twin, "z.ts": twin, "session.ts": 'import "./z.js";\nfunction expire() {}' },
    { git: true },
  );
  const index = await built(project);
  expect(paths(await index.search("expire session cache")).slice(0, 2)).toEqual(["session.ts", "z.ts"]);
  project.write({ "m.ts": twin.replace("1", "2") });
  project.git("commit", "-qam", "Change");
  for (const path of ["a.ts", "m.ts", "z.ts"]) fs.utimesSync(project.path(path), 1000, 1000);
  await index.refresh();
  expect(paths(await index.search("cache"))[0]).toBe("m.ts");
});

test("odd files are found by name, UTF-16 and unspaced scripts by their words, and the limit keeps source first", async () => {
  const project = tempProject({
    "logo.bin": Buffer.from("walrus\0"),
    "huge.js": "// walrus\n".repeat(120_000),
    "wide.cs": Buffer.from("\ufeffclass Narwhal {}", "utf16le"),
    "notes.md": "用户登录失败",
  });
  const index = await built(project);
  const found = async (query) => paths(await index.search(query));
  expect([await found("walrus"), await found("logo"), await found("huge")]).toEqual([[], ["logo.bin"], ["huge.js"]]);
  expect([paths(await index.symbols("narwhal")), await found("登录")]).toEqual([["wide.cs"], ["notes.md"]]);
  const info = await json(project, "index", "info", "--set", "indexMaxFiles=2");
  expect(info).toMatchObject({ files: 2, leftOut: 2, symbols: 1 });
});

test("a damaged store is read again, and one that cannot be written gives the reason", async () => {
  const project = tempProject(FILES);
  await json(project, "index", "rebuild");
  const [damaged] = segments(project);
  fs.truncateSync(damaged, 100);
  expect(paths((await json(project, "index", "search", "price")).items)).toEqual(["src/invoice.py"]);
  const blocked = await tempProject(FILES, { home: { index: "a file" } }).run(["index", "info"]);
  expect(blocked).toMatchObject({ status: 1, stderr: expect.stringMatching(/is writable.*sleepycode index rebuild/s) });
});

test("a store too large to open at once is left out of a one-shot run, and all its words are found", async () => {
  const words = (file) => Array.from({ length: 50_000 }, (_, n) => `w${file * 50_000 + n}`).join(" ");
  const large = Object.fromEntries(Array.from({ length: 8 }, (_, file) => [`data/${file}.txt`, words(file)]));
  const [project, model] = [tempProject({ ...FILES, ...large }), await scriptedModel()];
  const { items } = await json(project, "index", "search", "w7 w399999");
  expect(paths(items).sort()).toEqual(["data/0.txt", "data/7.txt"]);
  await project.run(["Retry the upload"], { model });
  expect(lastUserText(model)).toBe("Retry the upload");
});

test("two processes may build at once", async () => {
  const project = tempProject(FILES);
  const results = await Promise.all([1, 2, 3].map(() => json(project, "index", "search", "price")));
  for (const { items } of results) expect(paths(items)).toEqual(["src/invoice.py"]);
});

test("a one-shot run builds no index, and uses one that is stored", async () => {
  const [project, model] = [tempProject(FILES), await scriptedModel()];
  await project.run(["Retry the upload"], { model });
  expect(lastUserText(model)).toBe("Retry the upload");
  expect(fs.existsSync(join(project.home, "index"))).toBe(false);
  await json(project, "index", "rebuild");
  await project.run(["Retry the upload"], { model });
  expect(lastUserText(model)).toMatch(/^<attachment label="index">\n.*\nsrc\/upload.ts \(retryUpload:2/);
  for (const args of [["/noindex Retry the upload"], ["--set", "indexContextTokens=0", "Retry the upload"]]) {
    await project.run(args, { model });
    expect(lastUserText(model)).toBe("Retry the upload");
  }
  expect(model.requests).toHaveLength(4);
});

test("hints start with the names in the message, and weak ones are left out", async () => {
  const prose = "The retry option sets a limit. A request that has a timeout gets a retry, up to the limit.";
  const project = tempProject({
    ...Object.fromEntries([1, 2, 3, 4].map((n) => [`docs/retry-limit-timeout-${n}.md`, prose])),
    "src/core.ts": `export function newClient(options) {\n${"  step();\n".repeat(400)}  return options.retryOnTimeout;\n}`,
    "src/util.py": "# Anything new goes here.\ndef merge_headers(a, b):\n    pass\nclass Session:\n    pass\n",
  });
  const { workspace, prompt, events } = await openSession(project, { model: await scriptedModel() });
  await (await workspace.get("code-index")).refresh();
  const hintsFor = async (text) => {
    await prompt(text);
    const hints = events("user")
      .at(-1)
      .attachments?.find(({ label }) => label === "index");
    return hints?.text.split("\n").slice(1) ?? [];
  };
  for (const text of ["anything new?", "Yes, go ahead", "Take the next step"]) expect(await hintsFor(text)).toEqual([]);
  const report = "A request with a timeout passes the retry limit if retryOnTimeout is set. See merge_headers.";
  const hints = await hintsFor(report);
  expect(hints.slice(0, 2)).toEqual(["src/util.py (merge_headers:2)", "src/core.ts (uses retryOnTimeout)"]);
  expect(await hintsFor(report)).toEqual([]);
  expect(await hintsFor("Where is the retry limit?")).toHaveLength(4);
  expect(await hintsFor("Session leaks")).toEqual(["src/util.py (Session:4)"]);
  expect(await hintsFor('File "/srv/app/src/core.ts", line 3')).toEqual(["src/core.ts"]);
});

test("hints keep to their budget and the request's start, and follow the agent's edits", async () => {
  const many = Object.fromEntries(
    Array.from({ length: 30 }, (_, n) => [`src/${"deep/".repeat(25)}upload${n}.js`, "upload()"]),
  );
  const write = call("write_file", { path: "src/refund.js", content: "function issueRefund() {}" });
  const model = await scriptedModel([write, say("Done.")]);
  const overrides = { approvalMode: "open", indexContextTokens: 200 };
  const { workspace, session, prompt, events } = await openSession(tempProject({ ...FILES, ...many }), {
    model,
    overrides,
  });
  const index = await workspace.get("code-index");
  await index.keepFresh();
  await expect.poll(async () => (await index.info()).state, { timeout: 60_000 }).toBe("ready");
  await prompt("deep upload");
  const { text, automatic } = events("user")[0].attachments.find(({ label }) => label === "index");
  expect([automatic, text.length > 300, text.length <= 600]).toEqual([true, true, true]);
  await expect.poll(() => index.symbols("issueRefund"), { timeout: 60_000 }).toHaveLength(1);
  await prompt("Test refunds");
  expect(lastUserText(model)).toContain("src/refund.js (issueRefund:1)");
  const [before, after] = model.requests.slice(-2).map(({ messages }) => messages);
  expect(after.slice(0, before.length)).toEqual(before);
  await session.send({ kind: "prompt", text: "Test refunds", omit: ["index"] });
  expect(lastUserText(model)).toBe("Test refunds");
});

test("the tools find symbols, fall back to files, and summarise", async () => {
  const use = await toolCaller(tempProject(FILES));
  const found = async (query) => (await use("search_symbols", { query })).text;
  expect(await found("Uploader.retry")).toBe("src/upload.ts:2-4 method Uploader.retryUpload");
  expect(await found("upload")).toMatch(/^src\/upload.ts:1-5 class Uploader\n/);
  expect(await found("where prices are totalled")).toContain("src/invoice.py (total_price:1)");
  expect(await found("Other.retry9")).toContain("Nothing matches");
  expect((await use("workspace_summary", {})).text).toContain("Languages: TypeScript (2), Python (1)");
});

test("@symbol attaches a definition, is suggested, and refuses an unknown name", async () => {
  const [project, model] = [tempProject(FILES), await scriptedModel()];
  await project.run(["Explain @symbol:Uploader.retryUpload"], { model });
  expect(lastUserText(model)).toContain('in src/upload.ts:2-4">\n  retryUpload() {\n    return 1;\n  }\n</attachment>');
  const unknown = await project.run(["Explain @symbol:total_pric"], { model });
  expect(unknown.stderr).toMatch(/No symbol is named "total_pric".*total_price/);
  expect(model.requests).toHaveLength(1);
  const attachments = await (await project.open()).workspace.get("attachments");
  const [suggestion] = await attachments.suggest("total", "symbol");
  expect(await attachments.preview(suggestion)).toMatchObject([{ text: "def total_price():\n    return 2" }]);
});

test("an embedding model adds files by meaning, sees no secret, delays no message, and may fail", async () => {
  let works = true;
  const server = await serviceDouble(({ body, json: answer }) => {
    const vectorOf = (text) => (/price|money/.test(text) ? [1, 0] : [0, 1]);
    answer(works ? 200 : 500, {
      data: body.input.map((text, index) => ({ index, embedding: vectorOf(text) })).reverse(),
    });
  });
  const settings = { endpoints: { mine: { baseUrl: `${server.url}/v1` } }, embeddingModel: "mine/small" };
  const secret = "not-real-4f9a8c7d6e5b";
  const project = tempProject(
    { ...FILES, ".env": `API_TOKEN=${secret}`, "src/key.js": `const key = "${secret}";` },
    { home: { "settings.json": settings } },
  );
  expect(await json(project, "index", "search", "money")).toMatchObject({
    items: [{ path: "src/invoice.py" }],
    problems: [],
  });
  expect(server.requests[0]).toMatchObject({ path: "/v1/embeddings", body: { model: "small" } });
  expect(JSON.stringify(server.requests)).toContain("const key");
  expect(JSON.stringify(server.requests)).not.toContain(secret);
  await json(project, "index", "search", "money");
  const model = await scriptedModel();
  await project.run(["Retry the upload"], { model });
  expect(lastUserText(model)).toContain("src/upload.ts");
  expect(server.requests.map(({ body }) => body.input.length)).toEqual([4, 1, 1]);
  works = false;
  const { items, problems } = await json(project, "index", "search", "price");
  expect([paths(items), problems[0].message]).toEqual([["src/invoice.py"], expect.stringContaining("HTTP 500")]);
});

test("with repoIndex off, nothing is indexed or sent", async () => {
  const project = tempProject(FILES);
  await json(project, "index", "rebuild");
  project.writeHome({ "settings.json": { repoIndex: false } });
  const model = await scriptedModel([say("Done.")]);
  await project.run(["Mend retryUpload"], { model });
  expect(JSON.stringify(lastUserText(model))).not.toContain("src/upload.ts");
  const search = await project.run(["index", "search", "upload"]);
  expect([search.status, search.stderr]).toEqual([2, expect.stringContaining("repoIndex")]);
});
