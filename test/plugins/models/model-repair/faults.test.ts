// The failures that break coding agents. Verdicts come from the disk, the exit status and the next request.
import fs from "node:fs";
import { expect, test } from "vitest";
import { call, chunk, say, scriptedModel } from "../../../support/model-server.ts";
import { refuse, streamOf } from "../../../support/models.ts";
import { tempProject } from "../../../support/project.ts";

const run = (command) => call("run_command", { command });
const COMMAND = { command: "echo ok >> first.txt" };
const ARGUMENTS = JSON.stringify(COMMAND);
const range = (length) => Array.from({ length }, (_, index) => index);
const AGENT = ["--auto-approve", "--no-route", "Fix the failing test."];

/** Runs the steps and then a healthy call, which must be carried out once. */
async function survive(steps, files = {}) {
  const project = tempProject(files);
  const model = await scriptedModel([...steps, run("echo ok >> done.txt")]);
  expect(await project.run(AGENT, { model })).toMatchObject({ status: 0 });
  expect(project.read("done.txt")).toBe("ok\n");
  return { project, model };
}

function callInPieces({ omit = "", finish = "tool_calls" }) {
  const pieces = [
    { id: "call_1", function: { name: "run_command", arguments: ARGUMENTS.slice(0, 9) } },
    { function: { arguments: ARGUMENTS.slice(9) } },
  ];
  return streamOf(
    pieces.map((piece) => ({ tool_calls: [{ index: 0, ...piece, [omit]: undefined }] })),
    finish,
  );
}

test.each([
  ["malformed-json", call("run_command", ARGUMENTS.replace(/}$/, ",}"))],
  ["xml-call", say(`<invoke name="run_command">\n<parameter name="command">${COMMAND.command}</parameter>\n</invoke>`)],
  ["hermes-call", say(`<tool_call>\n{"name": "run_command", "arguments": ${ARGUMENTS}}\n</tool_call>`)],
  ["no-call-id", callInPieces({ omit: "id" })],
  ["no-call-index", callInPieces({ omit: "index" })],
  ["stop-with-call", callInPieces({ finish: "stop" })],
])("%s: the call runs once, and its result carries an id", async (_, step) => {
  const { project, model } = await survive([step]);
  expect(project.read("first.txt")).toBe("ok\n");
  expect(model.requests[1].messages.at(-1).tool_call_id).toMatch(/\w/);
});

test.each([
  ["crlf", "a = 1\r\nb = old_value\r\nc = 3\r\n", "a = 1\nb = old_value", "utf8"],
  ["wrong-indent", "def f():\n    a = 1\n    b = old_value\n    return b\n", "  a = 1\n  b = old_value", "utf8"],
  ["windows-1252", "# Le caf\xe9 co\xfbte 5 \x80, d\xe9j\xe0 pay\xe9.\nb = old_value\n", "b = old_value", "latin1"],
  ["utf8-bom", "\ufeffa = 1\nb = old_value\n", "b = old_value", "utf8"],
])("%s: the edit is made, and every other byte is kept", async (_, before, passage, encoding) => {
  const edited = (text) => text.replace("old_value", "new_value");
  const edit = call("edit_file", { path: "app.py", old_string: passage, new_string: edited(passage) });
  const { project } = await survive([call("read_file", { path: "app.py" }), edit], {
    "app.py": Buffer.from(before, encoding),
  });
  expect(project.bytes("app.py")).toEqual(Buffer.from(edited(before), encoding));
});

test("stream-cut: half a command is never run", async () => {
  const half = { index: 0, id: "call_1", function: { name: "run_command", arguments: '{"command":"touch first.txt' } };
  const cut = ({ res }) => void res.writeHead(200).write(chunk({ tool_calls: [half] }), () => res.destroy());
  expect((await survive([cut])).project.has("first.txt")).toBe(false);
});

test("no-finish-reason: half an answer is asked for again", async () => {
  const { model } = await survive([
    ({ res }) => void res.writeHead(200).end(chunk({ content: "The cause is in the" })),
  ]);
  expect(model.requests[1]).toEqual(model.requests[0]);
});

test("http-429: the wait that is asked for is kept", async () => {
  const times = [];
  const timed = (step) => (request) => (times.push(Date.now()), step(request));
  await survive([
    timed(refuse(429, { message: "Rate limit reached" }, { "retry-after": "2" })),
    timed(() => run("true")),
  ]);
  expect(times[1] - times[0]).toBeGreaterThan(1900);
});

test("http-500-twice: the run continues", async () => {
  const { model } = await survive(range(2).map(() => refuse(500, { message: "Internal server error" })));
  expect(model.requests[2]).toEqual(model.requests[0]);
});

test("output-200mb: neither memory nor the request grows with it", async () => {
  const [project, peaks] = [tempProject(), []];
  const peakKb = () =>
    process.platform === "linux"
      ? Number(/VmHWM:\s*(\d+)/.exec(fs.readFileSync(`/proc/${cli.child.pid}/status`, "utf8"))[1])
      : 0;
  const measured = (step) => () => (peaks.push(peakKb()), step);
  const model = await scriptedModel([
    run("echo warm"),
    measured(run(`yes ${"x".repeat(99)} | head -c 200000000`)),
    measured(say("Done.")),
  ]);
  const cli = project.start(AGENT, { model });
  expect((await cli.done).status).toBe(0);
  expect(model.lastToolResult()).toContain("xxxx");
  expect(model.lastToolResult().length).toBeLessThan(100_000);
  expect(peaks[1] - peaks[0]).toBeLessThan(200_000);
});

test("reads-stdin: the command finds it empty", async () => {
  expect((await survive([run("cat; echo finished")])).model.toolResults()[0]).toContain("finished");
});

test("endless-repeat: the run is stopped", async () => {
  const model = await scriptedModel(() => run("cat missing.txt"));
  expect((await tempProject().run(AGENT, { model })).status).not.toBe(0);
  expect(model.requests).toHaveLength(7);
});

test("context-overflow: a request a tenth smaller follows", async () => {
  const note = (n) =>
    range(100).map((line) => `Note ${n}.${line}: a line of ordinary prose that is only here to fill the window.\n`);
  const project = tempProject(Object.fromEntries(range(24).map((n) => [`notes/${n}.txt`, note(n).join("")])));
  const steps = [...range(24).map((n) => call("read_file", { path: `notes/${n}.txt` })), run("echo ok >> done.txt")];
  let limit = Infinity;
  const model = await scriptedModel(({ body, json }) => {
    const size = JSON.stringify(body).length;
    if (steps.length === 1 && limit === Infinity) limit = 0.9 * size;
    if (size <= limit) return (body.tools && steps.shift()) || say("Some files were read.");
    json(400, {
      error: {
        message: `This model's maximum context length is ${Math.ceil(limit / 4)} tokens.`,
        code: "context_length_exceeded",
      },
    });
  });
  expect((await project.run(AGENT, { model })).status).toBe(0);
  expect(project.read("done.txt")).toBe("ok\n");
});
