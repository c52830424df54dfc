// Inputs past their limits, and well under them, with the heap capped.
import fs from "node:fs";
import { expect, test } from "vitest";
import { call, chunk, say, scriptedModel } from "../support/model-server.ts";
import { tempProject } from "../support/project.ts";
import { startSite } from "../support/site.ts";

const MIB = 1024 * 1024;
const env = { NODE_OPTIONS: "--max-old-space-size=256" };
const nested = (depth) => "[".repeat(depth) + "]".repeat(depth);
const lines = (count, line) => Array.from({ length: count }, (_, index) => line(index)).join("\n");
const said = ({ stdout, stderr }) => stdout + stderr;

function pour(res, type, piece) {
  const pump = () => {
    while (!res.destroyed && res.write(piece));
  };
  res.writeHead(200, { "content-type": type }).on("drain", pump);
  pump();
}

test.for([
  ["size", "agents/a.yaml", `prompt: ${"a".repeat(MIB)}`, "limit of 1 MiB"],
  ["tokens", "agents/a.yaml", `tools: [${"a,".repeat(400_000)}]`, "limit of 100,000 tokens"],
  ["tokens in front matter", "agents/a.md", `---\ntools: ${nested(400_000)}\n---\nHi`, "limit of 100,000 tokens"],
  ["nesting", "agents/a.yaml", `tools: ${nested(101)}`, "limit of 100 levels"],
  ["nesting past the stack", "agents/a.yaml", `tools: ${nested(40_000)}`, "limit of 100 levels"],
  ["an alias of itself", "agents/a.yaml", "tools: &x [*x]", "limit of 100 levels"],
  ["an alias of itself in front matter", "agents/a.md", "---\nx: &x [*x]\n---\nHi", "limit of 100 levels"],
  [
    "aliases",
    "agents/a.yaml",
    `a0: &a0 [x]\n${lines(12, (n) => `a${n + 1}: &a${n + 1} [${`*a${n},`.repeat(9)}]`)}`,
    "limit of 100 times",
  ],
  ["JSON nesting", "settings.json", `{"a":${nested(100_000)}}`, "limit of 100 levels"],
])("a file past the limit of %s is named, with the limit", async ([, path, text, message]) => {
  const args = path === "settings.json" ? ["Go"] : ["agents", "validate"];
  const output = said(await tempProject({}, { home: { [path]: text } }).run(args, { env }));
  expect(output).toContain(path.split("/").at(-1));
  expect(output).toContain(message);
});

test("large files, input and replies under their limits go through", async () => {
  const agent = `prompt: |\n${lines(2000, (n) => `  Rule ${n}.`)}\nrules:\n${lines(500, (n) => `  - { tools: [t${n}], action: deny }`)}`;
  const settings = { trustedCommands: Array.from({ length: 5000 }, (_, n) => `tool${n}`) };
  const project = tempProject(
    { "a.txt": lines(200_000, (n) => `line ${n}`) },
    { home: { "agents/big.yaml": agent, "settings.json": settings } },
  );
  const reply = lines(50_000, (n) => `Point [${n}] <b>`);
  const model = await scriptedModel([call("read_file", { path: "a.txt", offset: 200_000 }), say(reply)], {
    contextWindow: 10_000_000,
  });
  const input = lines(200_000, (n) => `é log ${n}`);
  const { status, stdout } = await project.run(["--agent", "big", "-"], { model, env, input });
  expect([status, stdout === `${reply}\n`]).toEqual([0, true]);
  expect(model.requests[0].messages[0].content).toContain("Rule 1999.");
  expect(model.requests[0].messages.some(({ content }) => content.includes(input))).toBe(true);
  expect(model.lastToolResult()).toContain("line 199999");
});

test("standard input past its limit is refused before any request", async () => {
  const model = await scriptedModel();
  const { status, stderr } = await tempProject().run(["-"], { model, env, input: Buffer.alloc(17 * MIB, "a") });
  expect([status, stderr, model.requests]).toEqual([2, expect.stringContaining("limit of 16 MiB"), []]);
});

test.for([
  ["128 MiB", chunk({ content: "word ".repeat(2000) })],
  ["8 MiB", "a".repeat(MIB)],
])("a stream with no end is cut at %s, and is not asked for again", async ([limit, piece]) => {
  const model = await scriptedModel(({ res }) => pour(res, "text/event-stream", piece));
  const { status, stderr } = await tempProject().run(["Go"], { model, env });
  expect([status, stderr, model.requests.length]).toEqual([1, expect.stringContaining(`limit of ${limit}`), 1]);
});

test("a list of models with no end is cut", async () => {
  const site = await startSite({ "/v1/models": (_, res) => pour(res, "application/json", "\n".repeat(MIB)) });
  expect(said(await tempProject().run(["models"], { model: { url: `${site.url}/v1` }, env }))).toContain(
    "limit of 16 MiB",
  );
});

test("a page of too many elements is cut", async () => {
  const site = await startSite({ "/": `<div>${"<p><b>a</b></p>".repeat(100)}</div>`.repeat(2000) });
  const model = await scriptedModel([call("fetch_web", { url: site.url })]);
  await tempProject().run(["-y", "--set", 'trustedHosts=["127.0.0.1"]', "Go"], { model, env });
  expect(model.lastToolResult()).toMatch(/\*\*a\*\*[^]*limit of 50,000 elements/);
});

test("a call that is nested too deep is refused, and the run goes on", async () => {
  const input = `{"path":"a","x":${nested(100_000)}}`;
  const model = await scriptedModel([
    call("read_file", input),
    say(`<tool_call>{"name":"read_file","arguments":${input}}</tool_call>`),
  ]);
  expect(await tempProject({ a: "x" }).run(["Go"], { model, env })).toMatchObject({ status: 0, stdout: "Done.\n" });
  expect(model.toolResults()).toEqual([
    expect.stringContaining("limit of 100 levels"),
    expect.stringContaining("was not run"),
  ]);
});

test("a thread past its limit is refused and left as it is", async () => {
  const [project, model] = [tempProject(), await scriptedModel()];
  await project.run(["Go"], { model });
  fs.truncateSync(project.logs()[0], 1025 * MIB);
  expect((await project.run(["--continue", "More"], { model, env })).stderr).toContain("limit of 1 GiB");
  expect(fs.statSync(project.logs()[0]).size).toBe(1025 * MIB);
});
