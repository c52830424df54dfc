import fc from "fast-check";
import { expect, test } from "vitest";
import { KnownSecrets } from "../../../../plugins/safety/redaction/known-secrets.ts";
import { finderOf, redact, redactingStream } from "../../../../plugins/safety/redaction/redact.ts";
import { scriptedModel } from "../../../support/model-server.ts";
import { tempProject } from "../../../support/project.ts";
import { toolCaller } from "../../../support/tools.ts";
import { withTasks } from "../../automation/scheduler/support.ts";
import { KEY_LINES, leaked, PRIVATE_KEY, random } from "./keys.ts";

const finder = finderOf(new KnownSecrets(() => []));
const SHAPED = [
  ["token: gh", "p_", random("github", 36)],
  ["key = 'sk", "_live_", random("stripe", 24), "'"],
  ["aws_secret", "_access_key = ", random("aws", 40)],
  ["AI", "za", random("google", 35)],
  ["postgres", "://app:", random("url", 12), "@db.invalid/app"],
];
const shapedText = `${SHAPED.map((parts) => parts.join("")).join("\n")}\n${PRIVATE_KEY}\n`;
const shapedSecrets = [...SHAPED.map(([, , secret]) => secret), ...KEY_LINES];

test("grep -r shows no value from any of the project's credential files", async () => {
  const [production, nested, stripe, url, old, hash, npm, deep] = "abcdefgh".split("").map((seed) => random(seed, 14));
  const lines = [random("one", 30), random("two", 30)];
  const project = tempProject({
    ".env": `STRIPE_KEY=${stripe}\nDB_PASS=hunter2\nPORT=3000\nREDIS=redis://:${url}@db.invalid\n# API_TOKEN=${old}\n`,
    ".env.production": `\uFEFFSESSION_SECRET=${production}\r\nSMTP_PASSWORD=ab#${hash}\r\n`,
    "api/.env": `JWT_SECRET=${nested}\nSIGNING_KEY="${lines.join("\n")}"\n`,
    "api/.npmrc": `//registry.invalid/:_authToken=${npm}\n`,
    "certs/server.key": PRIVATE_KEY,
    ".env.example": "API_TOKEN=put-your-token-here\n",
    ...Object.fromEntries(Array.from({ length: 80 }, (_, index) => [`p${index}/index.js`, ""])),
    "p79/deep/.env": `TOKEN=${deep}\n`,
  });
  const use = await toolCaller(project);
  const { text } = await use("run_command", { command: "grep -r . . | sort" });
  const secrets = [production, nested, stripe, url, old, hash, npm, deep, "hunter2", ...lines, ...KEY_LINES];
  expect(leaked(text, secrets)).toEqual([]);
  for (const kept of ["PORT=3000", "DB_PASS=[redacted]", "redis://:[redacted]@db.invalid", "put-your-token-here"])
    expect(text).toContain(kept);
});

test("well-known kinds of key are hidden in a file that is not a credential file, and its lines keep their numbers", async () => {
  const json = JSON.stringify({ private_key: `${PRIVATE_KEY}\n` });
  const use = await toolCaller(tempProject({ "notes.txt": `${shapedText}last\n`, "account.json": json }));
  const results = [
    await use("read_file", { path: "notes.txt" }),
    await use("read_file", { path: "notes.txt", offset: 9, limit: 2 }),
    await use("read_file", { path: "account.json" }),
    await use("run_command", { command: "grep -rn . ." }),
  ].map(({ text }) => text);
  expect(leaked(results.join(), shapedSecrets)).toEqual([]);
  expect(results[0]).toMatch(/aws_secret_access_key = \[redacted\]\n.*app:\[redacted\]@db.invalid.*\n15\tlast/s);
});

test("the name of a cache or a column is hidden only in its variable", () => {
  const known = new KnownSecrets(() => []);
  known.addVariable("SORT_KEY", "created_at_desc");
  known.addVariable("COOKIE_HASH_KEY", "purple-monkey-dishwasher");
  expect(redact("key: purple-monkey-dishwasher", finderOf(known))).toBe("key: [redacted]");
  known.addVariable("SIGNING_KEY", "correct_horse_staple");
  expect(redact('SORT_KEY=created_at_desc order("created_at_desc") correct_horse_staple', finderOf(known))).toBe(
    'SORT_KEY=[redacted] order("created_at_desc") [redacted]',
  );
});

test("ordinary code and examples stay readable", () => {
  const code = [
    "const password = process.env.DB_PASSWORD; // sk-learn-is-not-a-key",
    "postgres://user:password@localhost/db mysql://root:${PASSWORD}@db https://me:<token>@example.com",
    `if (text.startsWith("${PRIVATE_KEY.split("\n")[0]}")) return parseKey\nreturn undefined`,
    `"integrity": "sha512-${random("lock", 86)}=="`,
  ].join("\n");
  expect(redact(code, finder)).toBe(code);
});

test("wherever a line is cut, no part of a secret shows", async () => {
  const secret = random("cut", 40);
  const cutAt = (column) => `${"x ".repeat((column - 14) / 2)}${secret} tail\n`;
  const project = tempProject({
    ".env": `API_TOKEN=${secret}\n`,
    "long.txt": cutAt(300) + cutAt(2000),
    "plain.txt": secret,
    "attached.txt": cutAt(1000),
  });
  const use = await toolCaller(project);
  const results = [
    await use("read_file", { path: "long.txt" }),
    await use("read_file", { path: "long.txt", offset: 2, column: 2015 }),
    await use("search_text", { pattern: "tail", path: "long.txt" }),
    await use("edit_file", { path: "long.txt", old_string: "x x y", new_string: "z" }),
    await use("edit_file", { path: "long.txt", old_string: "tail", new_string: "z" }),
    await use("run_command", { command: "cut -c1-30 plain.txt; cut -c10- plain.txt" }),
  ];
  expect(results[2].text).toContain("x [redacted]");
  project.write({ "big.txt": `${"x ".repeat(49_985)}${secret}\n` });
  await use("delete_file", { path: "big.txt" });
  expect(leaked(JSON.stringify([results, use.events("tool-start")]), [secret])).toEqual([]);

  const model = await scriptedModel();
  project.writeHome({ "settings.json": { attachmentMaxChars: 1000 } });
  await project.run(["Explain @attached.txt"], { model });
  expect(JSON.stringify(model.requests)).toContain("x [redacted]");
});

test("a named shell hides a secret that comes half before a read and half after it", async () => {
  const secret = random("shell", 40);
  const use = await toolCaller(tempProject({ ".env": `API_TOKEN=${secret}\n`, "plain.txt": secret }));
  const command = "echo go; head -c 15 plain.txt; read; tail -c 25 plain.txt; echo; echo done";
  const first = await use("shell_start", { name: "a", command, timeout: 0.5 });
  const second = await use("shell_send", { name: "a", command: "", until: "done" });
  expect(first.text + second.text).toMatch(/go\n.*\[redacted\]\ndone/s);
  expect(leaked(first.text + second.text, [secret])).toEqual([]);
});

test("the output of a task's when and setup is stored without secrets", async () => {
  const secret = random("task", 20);
  const failing = `echo "got $DB_PASS"; no-such-program`;
  const { project } = await withTasks({ a: { when: `cat api/.env; ${failing}` }, b: { setup: failing } });
  project.write({ "api/.env": `DB_PASS=${secret}\n` });
  const model = await scriptedModel();
  for (const [name, env] of [["a"], ["b", { DB_PASS: secret }]]) {
    const { stdout } = await project.run(["tasks", "run", name, "--json"], { model, env });
    expect([stdout.includes("[redacted]"), leaked(stdout, [secret])]).toEqual([true, []]);
  }
});

test("keys of a known shape are hidden in a stream that comes in small chunks", () => {
  const property = fc.property(fc.integer({ min: 1, max: 200 }), (size) => {
    const [input, stream, parts] = [Buffer.from(shapedText), redactingStream(finder), []];
    for (let at = 0; at < input.length; at += size) parts.push(stream.push(input.subarray(at, at + size)));
    expect(leaked(Buffer.concat([...parts, stream.end()]).toString(), shapedSecrets)).toEqual([]);
  });
  fc.assert(property, { seed: 3, numRuns: 100, examples: [[1]] });
});
