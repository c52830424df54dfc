import { extname } from "node:path";
import { type DebugConfiguration, Location, Position, SourceBreakpoint, workspace as editor } from "vscode";
import { SHELL } from "#kernel/contracts/shell";
import type { Effect, Plan, ToolInputs } from "#kernel/contracts/tools";
import { DebugRun, handOver } from "./debug-run.ts";
import { type Project, ideError } from "./project.ts";
import { commandEffects, labelOf, quotedWord, tasksOf, withDependencies } from "./task-effects.ts";

type Input = ToolInputs["start_debug"];

const DEBUGGERS: [RegExp, { type: string; runtime: string; outputCapture?: string }][] = [
  [/^\.[cm]?[jt]s$/, { type: "node", runtime: "node", outputCapture: "std" }],
  [/^\.py$/, { type: "debugpy", runtime: "python" }],
];

interface Launch {
  configuration: DebugConfiguration;
  effects: Effect[];
}

function declared({ folder }: Project): DebugConfiguration[] {
  return (folder && editor.getConfiguration("launch", folder).get<DebugConfiguration[]>("configurations")) ?? [];
}

function choices(project: Project): string {
  const lines = declared(project).map(({ name, type, request }) => `${name} — ${type} ${request}`);
  return lines.join("\n") || "This folder has no launch configurations. Pass program instead.";
}

async function commandEffect(words: unknown[], { root, run }: Project): Promise<Effect[]> {
  const command = words
    .flat()
    .filter((word) => typeof word === "string")
    .map((word) => quotedWord(word.replaceAll("${workspaceFolder}", () => root)))
    .join(" ");
  return command ? [{ kind: "command", command, cwd: root, shell: (await run.scope.get(SHELL)).kind }] : [];
}

async function launchOfProgram(path: string, args: string[], project: Project): Promise<Launch> {
  const file = project.file(path);
  const found = DEBUGGERS.find(([pattern]) => pattern.test(extname(file.relative)))?.[1];
  if (!found)
    throw ideError(
      "no-debugger",
      `${file.relative} is neither JavaScript nor Python.`,
      "Pass the name of a launch configuration.",
    );
  // The editor would fill these in after the approval, and ${command:…} runs any of its commands.
  if ([file.relative, ...args].some((word) => word.includes("${")))
    throw ideError("variable", "The debugger would treat ${…} as a variable.", "Remove it, or use run_command.");
  const { runtime, ...options } = found;
  const [program, cwd] = [project.addressOf(file).fsPath, project.folder?.uri.fsPath ?? project.root];
  return {
    configuration: {
      ...options,
      request: "launch",
      name: file.relative,
      program,
      args,
      cwd,
      console: "internalConsole",
    },
    effects: await commandEffect([runtime, file.relative, args], project),
  };
}

async function launchNamed(name: string, project: Project): Promise<Launch> {
  const configuration = declared(project).find((each) => each.name === name);
  if (!configuration)
    throw ideError(
      "no-configuration",
      `There is no launch configuration "${name}".`,
      `Available configurations:\n${choices(project)}`,
    );
  const { type, command, runtimeExecutable, runtimeArgs, program, args, preLaunchTask, postDebugTask } =
    configuration as Record<string, unknown>;
  const runtime = runtimeExecutable ?? (program && DEBUGGERS.find(([, each]) => each.type === type)?.[1].runtime);
  const all = preLaunchTask || postDebugTask ? await tasksOf(project) : [];
  const around = all.filter((task) => [preLaunchTask, postDebugTask].includes(labelOf(task)));
  const words = typeof command === "string" ? [command.split(/\s+/)] : [runtime, runtimeArgs, program, args];
  const chain = around.flatMap((task) => withDependencies(task, all, project));
  return {
    configuration,
    effects: [...(await commandEffects(chain, project)), ...(await commandEffect(words, project))],
  };
}

export async function planDebug(input: Input, project: Project): Promise<Plan> {
  const { name, program, args = [], breakpoints = [], expressions = [], hand_over: isHandedOver } = input;
  if (!name && !program)
    return { title: "List the launch configurations", effects: [], execute: async () => ({ text: choices(project) }) };
  project.assertNoSandbox("debugger");
  const { configuration, effects } = await (name
    ? launchNamed(name, project)
    : launchOfProgram(program ?? "", args, project));
  const sourceBreakpoints = breakpoints.map(({ path, line, condition }) => {
    const location = new Location(project.addressOf(project.file(path)), new Position(line - 1, 0));
    return new SourceBreakpoint(location, true, condition);
  });
  const code = [...breakpoints.flatMap(({ condition }) => condition ?? []), ...expressions];
  const description = [
    name ? `Starts the debugger with ${JSON.stringify(configuration)}.` : "Starts the debugger.",
    ...(code.length ? [`Evaluates these expressions in the program: ${code.join("; ")}`] : []),
  ].join(" ");
  return {
    title: `Debug ${configuration.name}`,
    effects: [{ kind: "other", description }, ...effects],
    alwaysAsk: isHandedOver,
    execute: (context) =>
      isHandedOver
        ? handOver(project, configuration, sourceBreakpoints)
        : new DebugRun(project, expressions, context).toEnd(configuration, sourceBreakpoints),
  };
}
