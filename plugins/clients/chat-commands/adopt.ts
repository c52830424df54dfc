import { existsSync, realpathSync } from "node:fs";
import { resolve } from "node:path";
import { ifPresent, SleepyError } from "#kernel/api";
import type { CommandInput, CommandResult } from "#kernel/contracts/commands";
import type { Action } from "#kernel/contracts/problems";
import { THREADS, type Threads } from "#kernel/contracts/threads";
import { THREAD_ID } from "./organise.ts";

const MAX_OFFERED = 3;

/** For a folder without threads, which may be one of the missing folders under a new name. */
export async function adoptActions(threads: Threads, limit = MAX_OFFERED): Promise<Action[]> {
  return ((await threads.missingFolders?.()) ?? [])
    .slice(0, limit)
    .map(({ path }) => ({ label: `If this folder was ${path}, get its threads`, command: ["threads", "adopt", path] }));
}

async function chooseFolder(threads: Threads, { dialogs }: CommandInput): Promise<string | undefined> {
  const missing = (await threads.missingFolders?.()) ?? [];
  const choices = missing.map(({ path }) => ({ value: path, label: path }));
  if (choices.length && dialogs.interactive) return dialogs.pick("Where was this folder before?", choices);
  throw new SleepyError({
    code: "usage.arguments",
    problem: choices.length ? "The folder's old path is missing." : "Every folder that has threads still exists.",
    next: "Give the old path of this folder, or the id of a thread.",
    actions: await adoptActions(threads, Infinity),
  });
}

export async function adoptThreads(input: CommandInput): Promise<CommandResult> {
  const { workspace, dialogs, args } = input;
  const threads = await workspace.get(THREADS);
  const given = args[0] ?? (await chooseFolder(threads, input));
  if (!given) return { text: "No thread was moved." };
  const thread = THREAD_ID.test(given) ? threads.open(given) : undefined;
  const path = thread?.header.workspace ?? resolve(workspace.root, given);
  const folder = ifPresent(() => realpathSync.native(path)) ?? path;
  // A link may have been left at the old path.
  const source = folder === workspace.root ? path : folder;
  if (source === workspace.root) return { text: "This folder already has those threads.", json: { ids: [] } };
  const question = `${source} still exists. Take ${thread ? "this thread" : "all of its threads"} from it?`;
  if (existsSync(source) && !(await dialogs.confirm(question, "Undo will then change the files in this folder.")))
    return { text: "No thread was moved.", exitCode: 1 };
  const ids = (await threads.adopt?.(thread ? { thread: given } : { folder: source })) ?? [];
  if (!ids.length)
    throw new SleepyError({
      code: "usage.no-thread",
      problem: `There are no threads for ${source}.`,
      next: "Check the path.",
      actions: await adoptActions(threads),
    });
  return {
    text: `Moved ${ids.length} thread${ids.length === 1 ? "" : "s"} here from ${source}.`,
    json: { ids },
    actions: [{ label: "List the threads", command: ["threads", "list"] }],
  };
}
