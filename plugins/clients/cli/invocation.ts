import { isatty } from "node:tty";
import { actionsOf, formatProblem, SleepyError } from "#kernel/api";
import type { Host, Workspace } from "#kernel/contracts/kernel";
import { type Session, SESSIONS } from "#kernel/contracts/sessions";
import { ShellActions } from "./actions.ts";
import { type CommandLine, type Flag, flagValue, globalFlags, hasFlag, readCommandLine } from "./flags.ts";
import type { Output } from "./output.ts";
import { overridesOf } from "./overrides.ts";
import { clip, plain } from "./text.ts";

export interface Streams {
  out: Output;
  err: Output;
  json: boolean;
  /** Fires on SIGINT, SIGTERM and SIGHUP. */
  signal: AbortSignal;
}

/** One call of the program: its command line, with its workspace. */
export interface Invocation extends Streams {
  host: Host;
  workspace: Workspace;
  argv: string[];
  flags: Flag[];
  line: CommandLine;
  /** Whether someone can be asked: keys come from a terminal, and questions go to one. */
  attended: boolean;
  actions: ShellActions;
}

/** `adapt` changes or drops the global flags that mean something else to a subcommand. */
export async function openInvocation(
  host: Host,
  argv: string[],
  streams: Streams,
  adapt = (flag: Flag): Flag[] => [flag],
): Promise<Invocation> {
  const open = async ({ schemas }: Host["settings"]): Promise<Invocation> => {
    const flags = globalFlags(schemas).flatMap(adapt);
    const line = readCommandLine(argv, flags);
    const workspace = await host.openWorkspace(flagValue(line, "dir") ?? process.cwd(), {
      flags: overridesOf(line, schemas),
    });
    const actions = new ShellActions(workspace, flagValue(line, "dir"), flagValue(line, "thread"));
    return { ...streams, actions, host, workspace, argv, flags, line, attended: streams.err.isTerminal && isatty(0) };
  };
  const first = await open(host.settings);
  // The workspace's own plugins may add settings and flags, which could not be known before it was open.
  const { settings } = first.workspace;
  if (Object.keys(settings.schemas).every((key) => key in host.settings.schemas)) return first;
  await first.workspace.dispose();
  return open(settings);
}

/** The thread of `--thread`, else the folder's last. */
export async function existingSession({ workspace, line, attended }: Invocation): Promise<Session | undefined> {
  const sessions = await workspace.get(SESSIONS);
  const id = flagValue(line, "thread");
  return id ? sessions.open(id, { attended }) : sessions.latest({ attended });
}

export async function newSession({ workspace, attended }: Invocation): Promise<Session> {
  return (await workspace.get(SESSIONS)).create({ attended });
}

export function namesThread({ line }: Invocation): boolean {
  return hasFlag(line, "continue") || hasFlag(line, "thread");
}

/** The thread that the flags select, or else a new one. */
export async function sessionForTask(call: Invocation): Promise<Session> {
  const session = namesThread(call) ? await existingSession(call) : await newSession(call);
  if (session) return session;
  throw new SleepyError({
    code: "usage.no-thread",
    problem: "This folder has no thread to continue.",
    next: 'Start one with: sleepycode "your task"',
  });
}

/** Errors in settings are left out: they stop the run, which then reports them. */
export async function problemLines({ workspace, err, actions }: Invocation): Promise<string[]> {
  const refusing = workspace.settings.problems.filter(({ severity }) => severity === "error");
  const problems = (await workspace.problems()).filter((problem) => !refusing.includes(problem));
  const lines = problems.map((problem) => plain(`warning: ${formatProblem(problem)}`));
  const more = lines.length > 6 ? [{ actions: [{ label: "See all problems", command: ["doctor"] }] }] : [];
  return [...clip(lines, 5).map((line) => err.paint("yellow", line)), ...actions.show(actionsOf(...problems, ...more))];
}
