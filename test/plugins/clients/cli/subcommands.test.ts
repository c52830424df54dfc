import { expect, test } from "vitest";
import { scriptedModel } from "../../../support/model-server.ts";
import { tempProject } from "../../../support/project.ts";

/** The subcommands that scripts depend on. */
const PUBLIC = Object.entries({
  plugins: "list validate new install remove enable disable",
  skills: "list search preview install update remove",
  agents: "list new validate",
  tasks: "list new run tick daemon history export",
  threads: "list show search rename pin archive restore fork export delete",
  mcp: "list add remove login",
  index: "search info rebuild",
  worktrees: "list new merge remove",
  "": "undo redo diff approve reject trust models login logout usage audit doctor import",
}).flatMap(([family, verbs]) => verbs.split(" ").map((verb) => `${family} ${verb}`.trim()));
const AGENTCODE_SLASH = "model models route cost mcp clear compact tokens init settings help exit".split(" ");

const helpOf = async (project) => JSON.parse((await project.run(["--help", "--json"])).stdout);

test("each public subcommand has help, an example with real options, and completion", async () => {
  const project = tempProject();
  const { commands, flags } = await helpOf(project);
  const completed = new Map();
  for (const name of PUBLIC) {
    const { examples = [], options = [] } = commands.find((each) => each.name === name) ?? {};
    expect(examples.join("\n"), name).toContain(`sleepycode ${name}`);
    const known = [...options, ...flags].map((flag) => `--${flag.name}`);
    expect(known, name).toEqual(expect.arrayContaining(examples.join(" ").match(/--[\w-]+/g) ?? []));
    const [family, word] = [name.split(" ").slice(0, -1), name.split(" ").at(-1)];
    if (!completed.has(family[0]))
      completed.set(family[0], (await project.run(["completion", "bash", "--", ...family, ""])).stdout.match(/^\S+/gm));
    expect(completed.get(family[0]), name).toContain(word);
  }
  expect((await project.run(["tasks", "run", "--help"])).stdout).toMatch(
    /^Usage: sleepycode tasks run <name>[^]*Examples:/,
  );
});

test("every list prints items and problems as JSON, and the other reports one JSON value", async () => {
  const [project, model] = [tempProject({}, { git: true }), await scriptedModel()];
  await project.run(["Hello"], { model });
  const json = async (name) => {
    const { status, stdout, stderr } = await project.run([...name.split(" "), "--json"], { model });
    expect(status, `${name}: ${stderr}`).toBe(0);
    return JSON.parse(stdout);
  };
  for (const name of PUBLIC.filter((each) => each.endsWith(" list")))
    expect(await json(name), name).toMatchObject({ items: expect.any(Array), problems: [] });
  const others = [
    "plugins validate",
    "agents validate",
    "tasks tick",
    "tasks history",
    "threads show",
    "threads search Hello",
  ];
  for (const name of [
    ...others,
    "threads pin",
    "threads export",
    "threads fork",
    "diff",
    "trust",
    "models",
    "usage",
    "audit",
  ])
    expect(Object.keys(await json(name)), name).not.toEqual(["text"]);
});

test("AgentCode's flags and slash commands are here under the same names", async () => {
  const project = tempProject();
  const { flags } = await helpOf(project);
  expect(flags.map(({ name, short = "" }) => `${name} ${short}`.trim())).toEqual(
    expect.arrayContaining(["model m", "no-route", "auto-approve y", "dir d", "init-settings", "server"]),
  );
  const { stdout } = await project.run(["/help"]);
  expect(stdout.match(/(?<=^\/)\S+/gm)).toEqual(expect.arrayContaining(AGENTCODE_SLASH));
  expect((await project.run(["/help threads"])).stdout).toMatch(/^\/threads delete <id> +Delete/m);
  expect((await project.run(["/plugins"])).stdout).toMatch(/^cli +active/m);
});

test("PowerShell gets a script, and may give a space for the empty word", async () => {
  const project = tempProject();
  expect((await project.run(["completion", "powershell"])).stdout).toMatch(/^Register-ArgumentCompleter/);
  expect((await project.run(["completion", "powershell", "--", "mcp", " "])).stdout).toMatch(/^add\t/);
});
