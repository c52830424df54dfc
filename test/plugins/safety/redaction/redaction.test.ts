import fs from "node:fs";
import { join } from "node:path";
import fc from "fast-check";
import { expect, test } from "vitest";
import { KnownSecrets } from "../../../../plugins/safety/redaction/known-secrets.ts";
import { finderOf, redactingStream } from "../../../../plugins/safety/redaction/redact.ts";
import { call, scriptedModel } from "../../../support/model-server.ts";
import { tempProject } from "../../../support/project.ts";

const [KEY, TOKEN, PASSWORD] = ["made-up-provider-key", "made-up-service-token", "made-up-pässword"];
const run = (command) => call("run_command", { command });

test("secrets reach neither the model, the screen, the log nor a spilled output", async () => {
  const project = tempProject({
    "leak.txt": `key ${KEY}, password ${PASSWORD}\n`,
    ".env": `\uFEFF# local\r\nexport DB_PASSWORD = "${PASSWORD}"\r\n`,
  });
  const model = await scriptedModel([
    call("read_file", { path: "leak.txt" }),
    run('printf %s "${SERVICE_TOKEN:0:9}"; sleep 0.2; echo "${SERVICE_TOKEN:9}"; printf made-up'),
    run("seq 20000; cat leak.txt; seq 20000"),
  ]);
  const { status, stdout } = await project.run(["-y", "--json", "Go on"], {
    model,
    env: { OPENAI_API_KEY: KEY, SERVICE_TOKEN: TOKEN },
  });
  expect(status).toBe(0);
  expect(model.toolResults()[0]).toContain("key [redacted], password [redacted]");
  expect(model.toolResults()[1]).toBe("[redacted]\nmade-up");
  const events = stdout
    .trim()
    .split("\n")
    .map((line) => JSON.parse(line));
  const live = events.flatMap(({ type, text }) => (type === "tool-output" ? text : [])).join("");
  expect(live).toMatch(/^\[redacted\]\nmade-up/);
  expect(fs.readFileSync(project.events("tool-result")[2].details.outputFile, "utf8")).toContain(
    "20000\nkey [redacted], password [redacted]\n1\n",
  );

  const threads = join(project.home, "threads");
  const stored = fs.readdirSync(threads, { recursive: true, encoding: "utf8" }).map((name) => join(threads, name));
  const everything = [
    stdout,
    JSON.stringify(model.requests),
    ...stored.filter((path) => fs.statSync(path).isFile()).map((path) => fs.readFileSync(path, "utf8")),
  ].join("");
  expect([KEY, TOKEN, PASSWORD].filter((secret) => everything.includes(secret))).toEqual([]);
});

test("commands are not given provider keys, and keep the other variables", async () => {
  const settings = { endpoints: { mine: { baseUrl: "http://127.0.0.1:1/v1", keyVariable: "MINE" } } };
  const project = tempProject({}, { home: { "settings.json": settings } });
  const model = await scriptedModel([run('echo "${#OPENAI_API_KEY} ${#MINE} ${#SERVICE_TOKEN}"')]);
  await project.run(["-y", "Go on"], { model, env: { MINE: KEY, SERVICE_TOKEN: TOKEN } });
  expect(model.lastToolResult()).toBe(`0 0 ${TOKEN.length}`);
});

test("a dummy key that is an ordinary word is left alone", async () => {
  const model = await scriptedModel([run("echo ollama")]);
  await tempProject().run(["-y", "Go on"], { model, env: { OPENAI_API_KEY: "ollama" } });
  expect(model.lastToolResult()).toBe("ollama");
});

test("however a stream is cut, no secret passes and other bytes are unchanged", () => {
  const secrets = ["abcab-é1-abc", "cab-xyz1"];
  const piece = fc.constantFrom(...secrets, "abc", "ab", "c", "-", "\n").map((text) => Buffer.from(text));
  const bytes = fc.array(fc.oneof(piece, fc.constant(Buffer.of(0x99)))).map((pieces) => Buffer.concat(pieces));
  const property = fc.property(bytes, fc.integer({ min: 1, max: 15 }), (input, size) => {
    const stream = redactingStream(finderOf(new KnownSecrets(() => secrets)));
    const parts = [];
    for (let at = 0; at < input.length; at += size) parts.push(stream.push(input.subarray(at, at + size)));
    const output = Buffer.concat([...parts, stream.end()]);
    expect(secrets.filter((secret) => output.includes(secret))).toEqual([]);
    expect(output.equals(input)).toBe(!secrets.some((secret) => input.includes(secret)));
  });
  fc.assert(property, { seed: 7, numRuns: 2000 });
});
