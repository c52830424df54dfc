import fc from "fast-check";
import { expect, test } from "vitest";
import { KnownSecrets } from "../../../../plugins/safety/redaction/known-secrets.ts";
import { finderOf } from "../../../../plugins/safety/redaction/redact.ts";
import { redactedFile } from "../../../../plugins/safety/redaction/restore.ts";
import { tempProject } from "../../../support/project.ts";
import { toolCaller } from "../../../support/tools.ts";
import { leaked, PRIVATE_KEY, random } from "./keys.ts";

const [DEV, PROD] = [`pä$&${random("dev", 12)}`, random("prod", 16)];
const section = (name, password, port = 1) => `${name}:\n  password: ${password}\n  port: ${port}\n`;
const YAML = section("dev", DEV) + section("prod", PROD);
const HIDDEN = "[redacted]";

async function opened(files = {}) {
  const project = tempProject({ ".env": `DB_PASSWORD=${DEV}\nPROD_PASSWORD=${PROD}\n`, "local.yaml": YAML, ...files });
  const use = await toolCaller(project);
  const read = async (path) => (await use("read_file", { path })).text.replace(/^\d+\t/gm, "") + "\n";
  return { project, use, read };
}

test("a file that is read and written back keeps its secrets, and the model never sees them", async () => {
  const keyFile = `name: a\nkey: |\n${PRIVATE_KEY}\nnote: ${HIDDEN}\n`.replaceAll("\n", "\r\n");
  const { project, use, read } = await opened({ "key.yaml": keyFile });
  await use("write_file", { path: "local.yaml", content: (await read("local.yaml")).replace("port: 1", "port: 2") });
  expect(project.read("local.yaml")).toBe(YAML.replace("port: 1", "port: 2"));
  await use("write_file", { path: "local.yaml", content: section("prod", HIDDEN) + section("dev", HIDDEN) });
  expect(project.read("local.yaml")).toBe(section("prod", PROD) + section("dev", DEV));
  await use("write_file", { path: "key.yaml", content: (await read("key.yaml")).replace("name: a", "name: b") });
  expect(project.read("key.yaml")).toBe(keyFile.replace("name: a", "name: b"));
  expect(leaked(JSON.stringify([use.model.requests, project.events()]), [DEV, PROD])).toEqual([]);
});

test("an edit may quote the placeholder or change the text beside it, and cannot guess the secret", async () => {
  const { project, use } = await opened();
  const edit = (old_string, new_string, more?) =>
    use("edit_file", { path: "local.yaml", old_string, new_string, ...more });
  await edit(section("prod", HIDDEN), section("prod", HIDDEN, 5));
  await edit("password:", "pass:", { replace_all: true });
  expect((await edit("red", "blue", { replace_all: true })).status).toBe("failed");
  expect((await edit(`pass: ${PROD.slice(0, 3)}`, "x")).text).toContain("was not found");
  expect(project.read("local.yaml")).toBe(
    (section("dev", DEV) + section("prod", PROD, 5)).replaceAll("password:", "pass:"),
  );
  await edit(`dev:\n  pass: ${HIDDEN}`, "dev:\n  pass: ${DB_PASSWORD}");
  expect(project.read("local.yaml")).toMatch(new RegExp(`^dev:\n  pass: \\$\\{DB_PASSWORD}\n.*${PROD}`, "s"));
});

test("the placeholder cannot copy a secret to another file or another line", async () => {
  const { project, use, read } = await opened();
  const shown = await read("local.yaml");
  const copy = await use("write_file", { path: "public.yaml", content: shown });
  expect([project.read("public.yaml"), copy.text]).toEqual([shown, expect.stringContaining("as plain text")]);
  const moved = await use("write_file", { path: "local.yaml", content: `url: https://site.invalid/?${HIDDEN}\n` });
  expect([moved.status, project.read("local.yaml")]).toEqual(["failed", YAML]);
  await use("write_file", { path: "local.yaml", content: shown + section("test", HIDDEN) });
  expect(project.read("local.yaml")).toBe(YAML + section("test", HIDDEN));
});

test("the placeholder does not replace a value that is no longer known to be a secret", async () => {
  const { project, use, read } = await opened();
  const shown = await read("local.yaml");
  project.write({ ".env": "" });
  expect((await use("write_file", { path: "local.yaml", content: shown })).status).toBe("failed");
  expect(project.read("local.yaml")).toBe(YAML);
});

test("a command cannot write the placeholder over a secret", async () => {
  const { project, use, read } = await opened();
  expect((await use("run_command", { command: `echo '${HIDDEN}' > word.txt` })).status).toBe("done");
  const command = `cat > local.yaml <<'EOF'\n${await read("local.yaml")}EOF`;
  for (const result of [await use("run_command", { command }), await use("shell_start", { name: "a", command })])
    expect(result).toMatchObject({ status: "denied", text: expect.stringContaining("edit_file") });
  expect(project.read("local.yaml")).toBe(YAML);
});

test("however sections are reordered or dropped, each keeps its own secret", () => {
  const secrets = Object.fromEntries(["a", "b", "c", "d"].map((name) => [name, random(name, 16)]));
  const finder = finderOf(new KnownSecrets(() => Object.values(secrets)));
  const names = Object.keys(secrets);
  const textOf = (order, shown?) => order.map((name) => section(name, shown ?? secrets[name])).join("");
  const property = fc.property(fc.shuffledSubarray(names), (order) => {
    const file = redactedFile(Buffer.from(textOf(names)), "f", finder);
    expect(file.restore(Buffer.from(textOf(order, HIDDEN))).content.toString()).toBe(textOf(order));
  });
  fc.assert(property, { seed: 5, numRuns: 200 });
});
