import { existsSync } from "node:fs";
import { join } from "node:path";
import { actionsOf, formatProblem, fromParts, saveFile, SleepyError } from "#kernel/api";
import { AGENTS, type Agents } from "#kernel/contracts/agents";
import { type Command, type CommandInput, type CommandResult, isDismissed } from "#kernel/contracts/commands";
import { HOST, type Workspace } from "#kernel/contracts/kernel";
import type { Problem } from "#kernel/contracts/problems";
import { RESTRICTIONS } from "#kernel/contracts/restrictions";

const lineOf = (problem: Problem): string => `${problem.severity}: ${formatProblem(problem)}`;

const starter = (name: string): string => `name: "${name}"
description: Say when to use this agent
extends: build # Its prompt comes first, and its limits apply. Remove this line to start from scratch.
# model: light # A model or a tier.
# tools: [read_file, search_*, edit_file]
# editPaths: ["docs/**"]
prompt: |
  Say what this agent does differently.
`;

async function checkedAgents(workspace: Workspace): ReturnType<Agents["list"]> {
  const { items, problems } = await (await workspace.get(AGENTS)).list();
  const ofNames = (await (await workspace.find(RESTRICTIONS))?.problems(workspace, ["agents"])) ?? [];
  return { items, problems: [...problems, ...ofNames] };
}

async function list({ workspace }: CommandInput): Promise<CommandResult> {
  const { items, problems } = await checkedAgents(workspace);
  const rows = items.map(({ name, source, description = "" }) => [
    name,
    source,
    description.replace(/\s+/g, " ").slice(0, 100),
  ]);
  const shown = items.map(
    ({ name, description, path, source, mode = "all", model, tools, writtenTools, editPaths }) => ({
      name,
      description,
      path,
      source,
      mode,
      model,
      tools: writtenTools ?? tools,
      mappedTools: writtenTools && tools,
      editPaths,
    }),
  );
  return {
    ...fromParts({ rows }, ...problems.map(lineOf)),
    json: { items: shown, problems },
    actions: actionsOf(...problems),
  };
}

async function validate({ workspace }: CommandInput): Promise<CommandResult> {
  const { items, problems } = await checkedAgents(workspace);
  const errors = problems.filter(({ severity }) => severity === "error").length;
  return {
    text: [
      ...problems.map(lineOf),
      `${items.length} agents loaded; ${errors} ${errors === 1 ? "error" : "errors"}.`,
    ].join("\n"),
    json: { valid: !errors, problems },
    actions: actionsOf(...problems),
    exitCode: errors ? 1 : 0,
  };
}

async function create({ args, options, dialogs, workspace }: CommandInput): Promise<CommandResult> {
  const name = args[0] ?? (await dialogs.input("Name of the new agent"));
  if (isDismissed(name, dialogs)) return {};
  if (!name || !/^\w[\w-]*$/.test(name))
    throw new SleepyError({
      code: "usage.bad-name",
      problem: "An agent's name can contain only letters, digits, _ and -.",
      next: "Use a name such as migrator.",
    });
  const folder = options.user ? (await workspace.get(HOST)).home : join(workspace.configRoot, ".sleepycode");
  const path = join(folder, "agents", `${name}.yaml`);
  if (existsSync(path))
    throw new SleepyError({
      code: "usage.exists",
      problem: `${path} already exists.`,
      next: "Edit it, or choose another name.",
    });
  await saveFile(path, starter(name));
  await workspace.reload();
  return {
    text: `Created ${path}. Edit it, then select the agent.`,
    actions: [{ label: "Use this agent", command: ["agent", name] }],
    json: { name, path },
    open: path,
  };
}

async function handOff(input: CommandInput): Promise<CommandResult> {
  const session = await input.session();
  const last = session?.thread.activeEvents.findLast((event) => event.type === "run-start");
  const handoff = last && (await (await input.workspace.get(AGENTS)).get(last.agent)).handoff;
  if (!session || !handoff)
    throw new SleepyError({
      code: "usage.no-handoff",
      problem: `There is no plan to hand off${last ? `, because the last run used the ${last.agent} agent` : ""}.`,
      next: "Make a plan with the plan agent first.",
      actions: [{ label: "Use the plan agent", command: ["agent", "plan"] }],
    });
  session.choose({ agent: handoff.agent });
  const text = [handoff.prompt ?? "Carry this out.", input.text ?? input.args.join(" ")].filter(Boolean).join("\n\n");
  return { switchTo: session, intent: { kind: "prompt", text } };
}

export const COMMANDS = {
  "agents list": list,
  "agents new": create,
  "agents validate": validate,
  handoff: handOff,
} satisfies Record<string, Command>;
