// The agent's IDE tools, against the TypeScript server, the task runner and the JavaScript debugger of a real VS Code.
import fs from "node:fs";
import { expect, test } from "vitest";
import { call, say } from "../support/model-server.ts";
import { expectRenames, RENAME_FILES } from "../support/renames.ts";
import { packagedFixture, until, useEditor } from "../support/vscode.ts";

const PRICE =
  "// total adds up prices\n/** In cents. */\nexport function total(prices: number[]): number {\n  return prices.length;\n}\n";
const CART = '\ufeffimport { total } from "./price";\r\n\r\nexport const due = total([1, 2]);\r\n';
const shell = (label, command, more = {}) => ({ label, type: "shell", command, problemMatcher: [], ...more });

const editor = useEditor({
  extensions: [await packagedFixture("cancelling-extension"), await packagedFixture("tab-checking-extension")],
  home: {
    "settings.json": { approvalMode: "open", commandDenylist: ["echo forbidden"] },
  },
  files: {
    "tsconfig.json": { compilerOptions: { strict: true } },
    ".sleepycodeignore": "src/private.ts\n",
    "src/price.ts": PRICE,
    "src/cart.ts": CART,
    "src/broken.ts": 'export const count: number = "three";\nexport const sum = total([count]);\n',
    "src/twice.ts": "export const first = (item: string) => item;\nexport const second = (item: number) => item;\n",
    "src/rate.ts": 'export const old: number = "wrong before";\nexport const rate = 1;\n',
    "src/fee.ts": 'import { rate } from "./rate";\nexport const fee: number = rate;\nexport const stale: string = 0;\n',
    "src/shared.ts": "export const shared = 1;\n",
    "src/private.ts": 'import { shared } from "./shared";\nexport const hidden = shared + 4711;\n',
    "src/tax.ts": "export function tax(net: number): number {\n  return net / 5;\n}\nexport const old: string = 1;\n",
    "src/bill.ts":
      'import { tax } from "./tax";\r\nconst part = tax(1);\r\nexport const shown = part.toFixed();\r\nexport const stale: string = 0;\r\n',
    "py/rate.py": "def rate() -> int:\n    return 1\n",
    "py/fee.py": "from rate import rate\nfee: int = rate()\nstale: int = missing()\n",
    "py/other.py": "wrong: int = missing()\n",
    "py/busy.py": "pass\n",
    "notes.txt": "",
    ...RENAME_FILES,
    "logo.svg": '<svg xmlns="http://www.w3.org/2000/svg"/>\n',
    "plain.md": "No headings.\n",
    "loop.js":
      'function double(n) {\n  const twice = n * 2;\n  return twice;\n}\nfor (const n of [1, 21]) console.log("got", double(n));\n',
    "forever.js": 'require("fs").writeFileSync("pid", String(process.pid));\nsetInterval(() => {}, 1000);\n',
    ".vscode/launch.json": {
      configurations: [{ name: "Loop", type: "node", request: "launch", program: "${workspaceFolder}/loop.js" }],
    },
    ".vscode/tasks.json": {
      version: "2.0.0",
      tasks: [
        shell("prepare", "echo prepared > prepared.txt"),
        shell("build", "echo built $((6 * 7)); exit 3", { dependsOn: "prepare" }),
        shell("unsafe", "echo forbidden > forbidden.txt"),
        { label: "all", dependsOn: ["prepare", "unsafe"] },
        { label: "only prepare", dependsOn: ["prepare"] },
        shell("passes later", "until [ -e failed.txt ]; do sleep 0.05; done; sleep 0.1"),
        shell("fails first", "touch failed.txt; exit 4"),
        { label: "both", dependsOn: ["fails first", "passes later"] },
        shell("quick", "echo quick $((6 * 7))"),
        shell("failing", "echo failed $((6 * 7)) >&2; exit 2", { presentation: { panel: "new", reveal: "never" } }),
        {
          label: "process",
          type: "process",
          command: "node",
          args: ["-p", "6 * 7"],
          presentation: { panel: "new" },
        },
        shell("endless", "node forever.js"),
      ],
    },
  },
});
const button = (name) => editor.chat.getByRole("button", { name, exact: true });
const tabs = () =>
  editor.page.locator(".tabs-container .tab").evaluateAll((all) => all.map((tab) => tab.dataset.resourceName).sort());

let turns = 0;
async function start(name, input) {
  const answer = `Answer ${++turns}.`;
  editor.model.add(call(name, input), say(answer));
  await editor.ask(`Use ${name}`);
  return async () => {
    await editor.chat.locator(".log").getByText(answer).waitFor();
    await button("Stop").waitFor({ state: "detached" });
    return editor.model.lastToolResult();
  };
}
const use = async (name, input = {}) => (await start(name, input))();

async function stopWhileRunning(name, input) {
  const { model, project } = editor;
  project.write({ pid: "" });
  model.add(call(name, input));
  await editor.ask("Run for ever");
  const pid = Number(await until("the program", () => project.read("pid")));
  await button("Stop").click();
  await expect.poll(() => fs.existsSync(`/proc/${pid}`), { timeout: 60_000 }).toBe(false);
  await button("Stop").waitFor({ state: "detached" });
}

test("usages come from every file, though the server was not running, and leave out hidden files", async () => {
  await editor.openChat();
  const usages = await use("ide_usages", { path: "src/price.ts", symbol: "total" });
  expect(usages).toMatch(/src\/cart.ts:1: [^]*src\/cart.ts:3: export const due[^]*src\/price.ts:3: /);
  expect(editor.model.requests[0].tools.map((tool) => tool.function.name)).not.toContain("ide_usages");
  const shared = await use("ide_usages", { path: "src/shared.ts", symbol: "shared" });
  expect(shared).toContain("[2 more outside the workspace or in protected files.]");
  expect(shared).not.toContain("4711");
});

test("definitions and symbols are found, and a name with two meanings asks for its line", async () => {
  expect(await use("ide_definition", { path: "src/cart.ts", symbol: "total" })).toMatch(
    /src\/price.ts:3: export function total[^]*prices: number\[\][^]*In cents/,
  );
  expect(await use("ide_symbols", { path: "src/price.ts" })).toBe("3-5 function total");
  expect(await use("ide_symbols", { query: "due" })).toMatch(/^src\/cart.ts:3: \w+ due/);
  expect(await use("ide_usages", { path: "src/twice.ts", symbol: "item" })).toContain(
    "on lines 1, 2. Pass line to choose one.",
  );
  expect(await use("ide_usages", { path: "src/twice.ts", symbol: "second", line: 1 })).toContain(
    "The symbol is on lines 2.",
  );
});

test("a tab for checking is closed again, unless the user has switched to it", async () => {
  // In an empty editor area, the first tab is in view at once.
  expect(await use("ide_diagnostics", { paths: ["py/other.py", "src/twice.ts", "logo.svg"] })).toContain(
    "does not return",
  );
  await expect.poll(tabs, { timeout: 10_000 }).toEqual([]);

  await editor.openFile("notes.txt");
  const finish = await start("ide_diagnostics", { paths: ["py/other.py", "py/busy.py"] });
  await editor.page.locator('.tab[data-resource-name="busy.py"]').click();
  await finish();
  await expect.poll(tabs, { timeout: 10_000 }).toEqual(["busy.py", "notes.txt"]);
  await editor.command("View: Close All Editors");
});

/** What the model is told after this step, once it says that it has finished. */
async function reminderAfter(step, meanwhile = async () => {}) {
  const answer = `Answer ${++turns}.`;
  editor.model.add(step, say("Edited."), say(answer));
  await editor.ask("Change the type");
  await meanwhile();
  await editor.chat.locator(".log").getByText(answer).waitFor();
  await button("Stop").waitFor({ state: "detached" });
  return editor.model.requests.at(-1).messages.at(-1).content;
}

test("with no tab open, a changed return type is reported in its file and in a closed caller", async () => {
  const edit = call("edit_file", { path: "src/tax.ts", old_string: "): number", new_string: "): string" });
  const reminder = await reminderAfter(edit);
  expect(reminder).toMatch(/src\/tax.ts:2: Type 'number' is not[^]*src\/bill.ts:3: Property 'toFixed'/);
  expect(reminder).not.toMatch(/tax.ts:4|bill.ts:4/);
  expect(await tabs()).toEqual([]);
});

test("closed callers are checked in any language, while the user types in another file and loses no key", async () => {
  const { page, project } = editor;
  await editor.openFile("notes.txt");
  let typed = "";
  async function typeUntilDone() {
    await button("Stop").waitFor();
    await page.locator(".editor-instance .view-lines").click();
    while (await button("Stop").count()) {
      await page.keyboard.type("1");
      typed += "1";
      // The browser handles keys first, so on a busy machine typing with no pause would stop all other work.
      await page.evaluate(() => new Promise((resolve) => requestIdleCallback(resolve)));
      await page.waitForTimeout(200);
    }
  }
  const command = "sed -i 's/): [a-z]*/): boolean/' src/tax.ts && sed -i 's/-> int/-> str/' py/rate.py";
  const reminder = await reminderAfter(call("run_command", { command }), typeUntilDone);
  expect(reminder).toMatch(/bill.ts:3: .*'boolean'[^]*py\/fee.py:2: rate does not return int/);
  expect(reminder).not.toMatch(/tax.ts:4|bill.ts:4|fee.py:3/);
  await expect.poll(tabs, { timeout: 10_000 }).toEqual(["notes.txt"]);
  await editor.command("File: Save");
  await expect.poll(() => project.read("notes.txt"), { timeout: 60_000 }).toBe(typed);
  await editor.command("View: Close All Editors");
});

test("without paths, the turn's changed files and their closed callers are checked", async () => {
  const edit = call("edit_file", { path: "src/tax.ts", old_string: "/ 5", new_string: "/ 4" });
  editor.model.add(edit);
  expect(await use("ide_diagnostics")).toMatch(/src\/bill.ts:3:\d+: error: Property 'toFixed'/);
});

test("a file with no tab is checked, and gets none", async () => {
  await editor.openFile("loop.js");
  expect(await use("ide_diagnostics", { paths: ["src/broken.ts", "src/price.ts"] })).toMatch(
    /^src\/broken.ts:1:14: error: Type 'string' is not assignable to type 'number'. \(ts 2322\)\nsrc\/broken.ts:2:20: .*'total'.*$/,
  );
  expect(await tabs()).toEqual(["loop.js"]);
  expect(await use("ide_diagnostics", { paths: ["src/private.ts"] })).toContain(".sleepycodeignore");
});

test("a quick fix is listed and applied", async () => {
  const place = { path: "src/broken.ts", line: 2 };
  const title = 'Add import from "./price"';
  expect((await use("ide_code_actions", place)).split("\n")).toContain(title);
  expect(await use("ide_code_actions", { ...place, apply: title })).toBe("Changed src/broken.ts.");
  expect(editor.project.read("src/broken.ts")).toMatch(/^import \{ total \} from ".\/price";/);
  expect(await use("ide_diagnostics", { paths: ["src/broken.ts"] })).toMatch(/^src\/broken.ts:3:14: [^\n]*$/);
});

test("the errors that an edit causes, in its file and in an open caller, go back to the model, and older ones do not", async () => {
  const { model, page } = editor;
  await editor.openChat();
  await editor.openFile("fee.ts");
  await page.locator(".squiggly-error").waitFor();
  const edit = { path: "src/rate.ts", old_string: "rate = 1", new_string: "rate: string = unheardOf" };
  model.add(call("edit_file", edit), say("Edited."), say("I see them."));
  // The wait may be over before the test looks.
  const waits = await editor.chat.locator(".pending").evaluateHandle((row) => {
    const texts = [];
    new MutationObserver(() => texts.push(row.textContent)).observe(row, {
      subtree: true,
      childList: true,
      characterData: true,
    });
    return texts;
  });
  await editor.ask("Break the rate");
  await editor.chat.locator(".log").getByText("I see them.").waitFor();
  expect((await waits.jsonValue()).join()).toContain("Checking the edits for errors…");
  const reminder = JSON.stringify(model.requests.at(-1).messages.at(-1));
  expect(reminder).toMatch(/src\/rate.ts:2: Cannot find name 'unheardOf'[^]*src\/fee.ts:2: Type 'string'/);
  expect(reminder).not.toMatch(/rate.ts:1|fee.ts:3/);
  await button("Stop").waitFor({ state: "detached" });
  await editor.command("View: Close All Editors");
});

test("a task returns its output in a new terminal and in a used one, also if it fails or has no shell", async () => {
  for (const _time of [1, 2]) expect(await use("run_task", { name: "quick" })).toMatch(/^quick 42\n.*exit code 0/);
  expect(await use("run_task", { name: "failing" })).toMatch(/^failed 42\n.*exit code 2/);
  expect(await use("run_task", { name: "process" })).toMatch(/^42\n.*exit code 0/);
});

test("a task runs after its dependencies, and returns its output and exit code", async () => {
  expect(await use("run_task")).toContain("prepare — echo prepared > prepared.txt");
  expect(await use("run_task", { name: "build" })).toMatch(/built 42[^]*"build" ended with exit code 3/);
  expect(editor.project.read("prepared.txt")).toBe("prepared\n");
  expect(await use("run_task", { name: "only prepare" })).toContain('"only prepare" ended with exit code 0');
  expect(await use("run_task", { name: "both" })).toContain('"fails first" ended with exit code 4');
});

test("a denied command is denied in a task's dependency too, and Stop ends a task", async () => {
  expect(await use("run_task", { name: "all" })).toMatch(/denied.*commandDenylist/);
  expect(editor.project.has("forbidden.txt")).toBe(false);
  await stopWhileRunning("run_task", { name: "endless" });
});

test("a debug run reports each stop and the output, and Stop ends it", async () => {
  expect(await use("start_debug")).toBe("Loop — node launch");
  const breakpoints = [{ path: "loop.js", line: 3 }];
  const report = await use("start_debug", { name: "Loop", breakpoints, expressions: ["twice + 1", "missing"] });
  expect(report).toMatch(/Stop 1: breakpoint\n  at .*double \(loop.js:3\)\n  at .*\(loop.js:5\)[^]*twice = 2\n/);
  expect(report).toMatch(/Stop 2[^]*n = 21[^]*twice \+ 1 = 43\n  missing = .*not defined[^]*got 2\s+got 42/);
  const conditional = await use("start_debug", {
    program: "loop.js",
    breakpoints: [{ ...breakpoints[0], condition: "n > 1" }],
  });
  expect(conditional).toMatch(/Stop 1[^]*twice = 42[^]*got 42/);
  expect(conditional).not.toContain("Stop 2");
  await stopWhileRunning("start_debug", { program: "forever.js" });
});

test("a session that is handed over is asked about even in open mode", async () => {
  const finish = await start("start_debug", {
    name: "Loop",
    breakpoints: [{ path: "loop.js", line: 2 }],
    hand_over: true,
  });
  await button("Accept").click();
  expect(await finish()).toContain("The user controls it now");
  await editor.page.locator(".codicon-debug-stackframe").first().waitFor();
  await editor.command("Debug: Stop");
  await editor.command("View: Close All Editors");
});

test("a rename goes through imports and exports, keeps a real alias, and leaves packages alone", async () => {
  await expectRenames(editor.project, (input) => use("ide_rename", input));
  expect(await tabs()).toEqual([]);
});

test("a rename waits for approval, keeps BOM and CRLF, and is undone from the card", async () => {
  const { chat, project } = editor;
  expect(await use("ide_rename", { path: "src/shared.ts", symbol: "shared", new_name: "x" })).toContain(
    ".sleepycodeignore",
  );
  await editor.ask("/permissions ask");
  await button("Approvals: Ask first").waitFor();
  const finish = await start("ide_rename", { path: "src/price.ts", symbol: "total", new_name: "sumOf" });
  await chat.locator(".approval").getByText("src/cart.ts").waitFor();
  expect(project.read("src/cart.ts")).toBe(CART);
  await button("Accept").click();
  expect(await finish()).toMatch(/^Changed (src\/\w+.ts(, |\.)){3}$/);
  expect(project.read("src/cart.ts")).toBe(CART.replaceAll("total", "sumOf"));
  expect(project.read("src/price.ts")).toBe(PRICE.replace("function total", "function sumOf"));
  await button("Undo src/cart.ts").click();
  await until("the undo", () => project.read("src/cart.ts") === CART);
});

test("with the sandbox on, tasks and the debugger are refused", async () => {
  editor.project.writeHome({ "settings.json": { sandbox: true } });
  await editor.command("SleepyCode: Reload Settings and Plugins");
  expect(await use("run_task", { name: "build" })).toContain("cannot run inside it");
  expect(await use("start_debug", { program: "loop.js" })).toContain("cannot run inside it");
});

test("a request that the editor cancels is sent again, and the model is told if that goes on", async () => {
  editor.project.write({ "twice.txt": "a\n", "always.txt": "a\n" });
  await editor.openChat();
  expect(await use("ide_diagnostics", { paths: ["twice.txt"] })).toContain("reports no problems");
  expect(await use("ide_diagnostics", { paths: ["always.txt"] })).toMatch(/kept cancelling[^]*Try again later/);
});

test("a check does not push the user's tabs past their limit, and says what it left out", async () => {
  editor.project.write({
    ".vscode/settings.json": { "workbench.editor.limit.enabled": true, "workbench.editor.limit.value": 2 },
  });
  editor.project.writeHome({ "settings.json": { approvalMode: "open" } });
  await editor.command("View: Close All Editors");
  await editor.reload();
  await editor.openChat();
  await editor.newChat();
  await editor.openFile("loop.js");
  expect(await use("ide_diagnostics", { paths: ["py/other.py", "py/fee.py", "py/rate.py", "src/fee.ts"] })).toMatch(
    /^py\/other.py:1:1: error: [^]*src\/fee.ts:3:[^]*did not check these files: py\/fee.py, py\/rate.py\./,
  );
  await expect.poll(tabs, { timeout: 10_000 }).toEqual(["loop.js"]);

  await editor.openFile("forever.js");
  expect(await use("ide_code_actions", { path: "py/fee.py", line: 3 })).toContain("Quick fixes may be missing");
  await use("write_file", { path: "py/late.py", content: "late: int = missing()\n" });
  await editor.chat.getByText("The editor did not check these files: py/late.py.").waitFor();
  expect(await tabs()).toEqual(["forever.js", "loop.js"]);
});
