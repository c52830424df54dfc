// Finds the run that a command such as `stop` is for, which may be in any folder.
import { codeOf, SleepyError, spelledOut } from "#kernel/api";
import type { CommandMatch, Dialogs } from "#kernel/contracts/commands";
import { type ListedRun, RUN_LIST } from "#kernel/contracts/run-list";
import { THREADS } from "#kernel/contracts/threads";
import { ShellActions } from "./actions.ts";
import { flagValue, hasFlag, looksLikeFlag } from "./flags.ts";
import type { Invocation } from "./invocation.ts";
import { asPromptAdvice, looksLikeThread } from "./typos.ts";

const LIST = { label: "List the runs", command: ["runs"] };
const isLive = ({ where, status }: ListedRun): boolean => Boolean(where) || status === "running";
const firstWithAny = (...lists: ListedRun[][]): ListedRun[] => lists.find((list) => list.length) ?? [];

/** The call as if it had been typed in the run's folder, with `--thread`. Undefined if the user picks no run. */
export async function callForRun(
  call: Invocation,
  match: CommandMatch,
  dialogs: Dialogs,
): Promise<Invocation | undefined> {
  const { line, host, workspace } = call;
  const runs = await host.find(RUN_LIST);
  const typed =
    match.command.data.arguments?.[0]?.name === "id" ? match.rest.find((word) => !looksLikeFlag(word)) : undefined;
  const named = typed ?? flagValue(line, "thread");
  if (!runs || (!named && hasFlag(line, "continue"))) return typed ? inThread(call, typed) : call;
  let id = named;
  if (!id) {
    const candidates = await candidatesFor(call, match, await runs.list().catch(unlessUnsupported));
    // The command then says what the folder's last thread is doing.
    if (!candidates.length && match.command.data.actsOnRun === "waiting") return call;
    id = await chosen(call, match, candidates, dialogs);
  }
  if (!id) return undefined;
  const own = await runs.openWorkspaceOf(id, { flags: workspace.flags }).catch((error: unknown) => {
    if (codeOf(error) !== "usage.unknown-thread") unlessUnsupported(error);
    if (typed && !looksLikeThread(typed)) throw notAThread(typed, line.words);
  });
  // Opening the thread here reports why it cannot be used, such as a folder that has moved.
  if (!own) return inThread(call, id);
  const isHere = own.root === workspace.root;
  await (isHere ? own : workspace).dispose();
  return inThread(isHere ? call : { ...call, workspace: own, actions: new ShellActions(own, own.root) }, id);
}

function notAThread(word: string, words: string[]): SleepyError {
  const problem = `There is no thread "${word}".`;
  return new SleepyError({ code: "usage.unknown-thread", problem, next: asPromptAdvice(words), actions: [LIST] });
}

function inThread(call: Invocation, id: string): Invocation {
  call.actions.thread = id;
  return { ...call, line: { ...call.line, given: [...call.line.given, { flag: { name: "thread" }, text: id }] } };
}

/** A plugin that stores threads in its own way may not list them across folders. */
function unlessUnsupported(error: unknown): never[] {
  if (codeOf(error) !== "config.missing-service") throw error;
  return [];
}

async function candidatesFor(
  { workspace }: Invocation,
  { command }: CommandMatch,
  listed: ListedRun[],
): Promise<ListedRun[]> {
  const { root, configRoot } = workspace;
  const threads = await workspace.find(THREADS);
  // A run in a checkout is listed under the original folder.
  const inCheckout = new Set(root === configRoot ? [] : threads?.logs().map(({ id }) => id));
  const all = listed.filter(({ id, task }) => id !== task?.run);
  const here = all.filter(({ id, folder }) => folder === root || inCheckout.has(id));
  // A task that is paused has commands of its own, and is not what the user has just been working on.
  const waiting = here.filter(
    (run) => run.status === "waiting" && (isLive(run) || !run.task || inCheckout.has(run.id)),
  );
  if (command.data.actsOnRun === "live") return firstWithAny(here.filter(isLive), waiting);
  if (command.data.actsOnRun === "any") return firstWithAny(here.filter(isLive), all.filter(isLive), all);
  const last = waiting.length > 1 && !waiting.some(isLive) ? threads?.latest()?.id : undefined;
  return firstWithAny(
    waiting.filter(({ id }) => id === last),
    waiting,
  );
}

async function chosen(
  { line }: Invocation,
  { command }: CommandMatch,
  runs: ListedRun[],
  dialogs: Dialogs,
): Promise<string | undefined> {
  const [first] = runs;
  if (!first)
    throw new SleepyError({
      code: "usage.not-running",
      problem: `Nothing is running${command.data.actsOnRun === "any" ? "" : " in this folder"}.`,
      next: line.words.length > 1 ? asPromptAdvice(line.words) : undefined,
      actions: [LIST],
    });
  if (runs.length === 1) return first.id;
  const choices = runs.map(({ id, name, status, step }) => ({
    value: id,
    label: name,
    description: `${status} · ${step}`,
  }));
  if (dialogs.interactive) return dialogs.pick("Which run?", choices);
  const lines = choices.map(({ value, label, description }) => `  ${value}  ${spelledOut(label)} (${description})`);
  throw new SleepyError({
    code: "usage.which-run",
    problem: [`"${command.name}" could mean ${runs.length} runs:`, ...lines].join("\n"),
    next: "Choose one with --thread ID.",
  });
}
