import { describe, expect, test } from "vitest";
import { call, say } from "../../../support/model-server.ts";
import { expectRenames, RENAME_FILES } from "../../../support/renames.ts";
import { opened, SERVERS } from "./projects.ts";

const edit = (path, from, to) => call("edit_file", { path, old_string: from, new_string: to });

describe.each(Object.entries(SERVERS))("%s", (_title, server) => {
  const { price, cart, other, move, name = "total" } = server as Record<string, string>;

  test("navigates, renames, and reports only what a turn broke, also in files that nobody opened", async () => {
    const { project, use, text } = await opened(server);
    async function remindersAfter(...steps) {
      const known = use.events("reminder").length;
      use.model.add(...steps, say("Done."), say("It should stay."));
      await use.prompt();
      return use
        .events("reminder")
        .slice(known)
        .map((event) => event.text)
        .join("\n");
    }

    expect(await text("ide_usages", { path: price, symbol: name })).toMatch(
      new RegExp(`${cart}:\\d: .*${name}\\(1\\)`),
    );
    expect(JSON.stringify(use.model.requests[0].tools)).toContain("ide: Diagnostics");
    expect(await text("ide_definition", { path: cart, symbol: name })).toMatch(
      new RegExp(`^${price}:\\d: [^]*(int|number)`),
    );
    expect(await text("ide_symbols", { path: price })).toMatch(new RegExp(`^\\d-\\d function ${name}`));
    expect(await text("ide_symbols", { query: "due" })).toMatch(new RegExp(`^${cart}:\\d: \\w+ due`, "i"));
    expect(await text("ide_diagnostics", { paths: [other] })).toContain("found no problems");

    const before = [project.read(price), project.read(cart)];
    expect(await text("ide_rename", { path: cart, symbol: name, new_name: "Sum" })).toMatch(/^Changed /);
    expect([project.read(price), project.read(cart)]).toEqual(before.map((each) => each.replaceAll(name, "Sum")));
    expect(
      use.events("tool-start").flatMap(({ effects }) => effects.filter(({ kind }) => kind === "file.write")),
    ).toHaveLength(2);
    expect(use.events("reminder")).toEqual([]);
    project.git("reset", "-q", "--hard");

    const removed = await remindersAfter(edit(price, name, "gone"));
    expect(removed).toMatch(new RegExp(`${cart}:\\d: .*${name}`));
    expect(removed).not.toMatch(/assignable|cannot use/);
    project.git("reset", "-q", "--hard");

    const moved = await remindersAfter(
      call("run_command", { command: move }),
      edit(other, "1", "2"),
      call("ide_diagnostics", {}),
    );
    expect(moved).toMatch(new RegExp(`${cart}:\\d: .*price`));
    expect(moved).not.toMatch(/assignable|cannot use/);
    const listed = use.events("tool-result").findLast((event) => event.tool === "ide_diagnostics").text;
    expect(listed).toMatch(new RegExp(`^${cart}:\\d:\\d+: error: .*price[^]*error from before this turn: `));
    expect(JSON.stringify(use.events("notice"))).not.toContain("Not checked");
  }, 90_000);
});

test("an old error stays old when only its explanation changes", async () => {
  const server = SERVERS["TypeScript 7"];
  const files = {
    ...server.files,
    "src/shape.ts": "export interface Shape {\n  size: string;\n}\n",
    "src/draw.ts":
      'import type { Shape } from "./shape";\ndeclare const shape: Shape;\nexport const box: { size: number } = shape;\n',
  };
  const { use, text } = await opened({ ...server, files });
  use.model.add(edit("src/shape.ts", "string", "boolean"), say("Done."));
  await use.prompt();
  expect(use.events("reminder")).toEqual([]);
  expect(await text("ide_diagnostics", { paths: ["src/draw.ts"] })).toMatch(/not assignable.*boolean/);
});

test("an importer that reaches a changed export through index files is reported, and a quick fix is applied", async () => {
  const server = SERVERS["TypeScript 7"];
  const files = {
    ...server.files,
    "src/index.ts": 'export {\n  total,\n} from "./cost";\n',
    "src/cost.ts": 'export * from "./price";\n',
    "app/main.ts": 'import { total } from "../src";\ntotal(2);\n',
    "app/fix.ts": "export const two = one + 1;\n",
  };
  const { project, use, text } = await opened({ ...server, files });
  const [title] = (await text("ide_code_actions", { path: "app/fix.ts", line: 1 })).split("\n");
  expect(await text("ide_code_actions", { path: "app/fix.ts", line: 1, apply: title })).toBe("Changed app/fix.ts.");
  expect(project.read("app/fix.ts")).toContain('import { one } from "../src/other"');
  use.model.add(edit("src/price.ts", "a: number", "a: string"), say("Done."), say("It should stay."));
  await use.prompt();
  expect(use.events("reminder").at(-1).text).toMatch(/app\/main.ts:2: .*string/);
});

test("a hook for edit_file applies to each file of a rename", async () => {
  const [server] = Object.values(SERVERS);
  const hook = `on: before-tool\nmatch: { tools: [edit_file], paths: [${server.cart}], contains: grand }\naction: block\n`;
  const { text } = await opened(server, { home: { "hooks/lock.yaml": hook } });
  const rename = (new_name) => text("ide_rename", { path: server.price, symbol: "total", new_name });
  expect(await rename("grandTotal")).toMatch(/hook "lock" blocked/);
  expect(await rename("sum")).toMatch(/^Changed /);
});

test.each(["TypeScript 7", "typescript-language-server"])(
  "%s renames through imports and exports, keeps a real alias, and leaves packages alone",
  async (name) => {
    const server = SERVERS[name];
    const { project, text } = await opened({ ...server, files: { ...server.files, ...RENAME_FILES } });
    await expectRenames(project, (input) => text("ide_rename", input));
  },
  90_000,
);
