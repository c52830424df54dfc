import { once } from "node:events";
import { createServer } from "node:http";
import { json } from "node:stream/consumers";
import fc from "fast-check";
import { expect, onTestFinished, test } from "vitest";
import { codeIn, withoutRepeats } from "../../../../plugins/models/code-assist/reply.ts";
import { chunk, say, scriptedModel } from "../../../support/model-server.ts";
import { tempProject } from "../../../support/project.ts";

const SECRET = "s3cr3t-value-0f-the-t0ken";
const never = new AbortController().signal;

async function open(model, settings = {}) {
  const home = { "settings.json": { autocompleteEnabled: true, autocompleteDebounceMs: 0, ...settings } };
  const project = tempProject({ ".env": `TOKEN=${SECRET}\n`, ".sleepycodeignore": "hidden.js\n" }, { home });
  const assist = await (await project.open({ model })).workspace.get("code-assist");
  return {
    complete: (before, after = "", { name = "a.js", signal = never } = {}) =>
      assist.complete({ path: project.path(name), before, after }, signal),
    rewrite: (selected, name = "a.js") =>
      assist.rewrite({ path: project.path(name), before: "a\n", selected, after: "z\n", instruction: "Do" }, never),
  };
}

/** Has fill-in-the-middle at `path` alone, and chat. */
async function fillInServer(path, answer) {
  const seen = [];
  const server = createServer(async (req, res) => {
    if (req.method === "GET") return void res.writeHead(404).end();
    seen.push({ path: req.url, body: await json(req) });
    if (req.url === path) return void res.end(JSON.stringify(answer));
    if (req.url !== "/v1/chat/completions") return void res.writeHead(404).end();
    res.writeHead(200, { "content-type": "text/event-stream" });
    res.end(`${chunk({ content: "chatted" }, "stop")}data: [DONE]\n\n`);
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => server.close().closeAllConnections());
  return { url: `http://127.0.0.1:${server.address().port}/v1`, seen };
}

test("a completion goes to its own model with the set lines, and typing along it asks nothing more", async () => {
  const model = await scriptedModel([say("<NEW_CODE>a + b;</NEW_CODE>")]);
  const { complete } = await open(model, { autocompleteModel: "small", autocompleteContextLines: 1 });
  const [before, after] = ["far\nnear\nreturn ", "\nnext\nfar"];
  expect(await complete(before, after)).toBe("a + b;");
  expect(await complete(`${before}a +`, after)).toBe(" b;");
  expect(model.requests).toHaveLength(1);
  expect(model.requests[0].model).toBe("small");
  expect(model.requests[0].messages.at(-1).content).toBe("a.js\n\nnear\nreturn <CURSOR>\nnext");
});

test("nothing is sent of a protected file, of a secret, or when the next key comes first", async () => {
  const model = await scriptedModel();
  const { complete } = await open(model);
  for (const name of [".env", "hidden.js", ".sleepycode/mcp.json", "../outside.js"])
    expect(await complete("x = ", "", { name })).toBe("");
  expect(await complete(SECRET.slice(0, 9), SECRET.slice(9))).toBe("");
  const typing = new AbortController();
  const pending = complete("y = ", "", { signal: typing.signal });
  typing.abort();
  await expect(pending).rejects.toThrow(/abort/);
  expect(model.requests).toEqual([]);
  await complete(`key = "${SECRET}"\n`);
  expect(model.requests).toHaveLength(1);
  expect(JSON.stringify(model.requests)).not.toContain(SECRET);
});

test.each([
  ["any", "/infill", { content: "filled" }, { input_prefix: "f(", input_suffix: ")" }],
  [
    "codestral",
    "/v1/fim/completions",
    { choices: [{ message: { content: "filled" } }] },
    { prompt: "f(", suffix: ")" },
  ],
  ["qwen2.5-coder", "/v1/completions", { choices: [{ text: "filled" }] }, { prompt: "f(", suffix: ")" }],
])("%s is filled in at %s", async (name, path, answer, body) => {
  const server = await fillInServer(path, answer);
  const { complete } = await open(server, { autocompleteModel: name });
  expect(await complete("f(", ")")).toBe("filled");
  expect(server.seen.at(-1)).toMatchObject({ path, body });
});

test("a server with no fill-in API is asked for one once", async () => {
  const server = await fillInServer("/none", {});
  const { complete } = await open(server);
  expect([await complete("a"), await complete("b")]).toEqual(["chatted", "chatted"]);
  expect(server.seen.map(({ path }) => path)).toEqual(["/infill", "/v1/chat/completions", "/v1/chat/completions"]);
});

test("a rewrite keeps the selection's edges, and refuses a cut reply, a secret and a credential file", async () => {
  const model = await scriptedModel([say("Here:\n```js\n  two\n```"), { text: "<NEW_CODE>hal", finish: "length" }]);
  const { rewrite } = await open(model);
  expect(await rewrite("  one\n")).toBe("  two\n");
  await expect(rewrite("one")).rejects.toThrow(/cut off/);
  await expect(rewrite(`key = "${SECRET}"`)).rejects.toThrow(/contains a secret/);
  await expect(rewrite("x", ".env")).rejects.toThrow(/credentials/);
  expect(model.requests).toHaveLength(2);
});

test("what a model repeats from either side of the cursor is dropped", () => {
  expect(withoutRepeats("return a + b;\n}", "  return ", "\n}")).toBe("a + b;");
  expect(withoutRepeats("x);", "f(", ");")).toBe("x");
  expect(withoutRepeats("g(x)", "f(", ")")).toBe("g(x)");
});

test("tagged code comes out as it went in", () => {
  const code = fc.array(fc.constantFrom("```", "\n", " ", "<b>", "x", "$&")).map((parts) => parts.join(""));
  fc.assert(
    fc.property(code, (text) => codeIn(`Sure.\n<NEW_CODE>${text}</NEW_CODE>\nDone.`) === text),
    { seed: 8 },
  );
});
