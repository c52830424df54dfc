// `tasks tick` and `tasks daemon`, which serve the chosen folder, or else every trusted one.
import { existsSync } from "node:fs";
import { setTimeout as delay } from "node:timers/promises";
import { messageOf } from "#kernel/api";
import type { CommandInput, CommandResult } from "#kernel/contracts/commands";
import { LIVE_RELOAD } from "#kernel/contracts/front-ends";
import { HOST, type Workspace } from "#kernel/contracts/kernel";
import { TASK_FILES, type TaskRun, TASKS } from "#kernel/contracts/tasks";
import { folderOf } from "./catalog.ts";

const RESCAN_MS = 60_000;

/** The workspaces to serve that are not in `known` yet. They are added to it. */
async function newWorkspaces(
  { workspace, namesFolder, dialogs }: CommandInput,
  known: Set<string>,
): Promise<Workspace[]> {
  const host = await workspace.get(HOST);
  const own = await workspace.contributions(TASK_FILES);
  const isAnywhere = own.some(({ source, data }) => source !== "workspace" && !data.dir);
  const trusted = host
    .trustedFolders()
    .filter((folder) => existsSync(isAnywhere ? folder : `${folder}/.sleepycode/tasks`));
  const folders = namesFolder
    ? [workspace.root]
    : [...trusted, ...own.flatMap(({ source, data }) => (source !== "workspace" && folderOf(data)) || [])];
  const opened: Workspace[] = [];
  for (const folder of folders) {
    if (known.has(folder)) continue;
    known.add(folder);
    try {
      opened.push(folder === workspace.root ? workspace : await host.openWorkspace(folder, { flags: workspace.flags }));
    } catch (error) {
      dialogs.inform(`${folder}: ${messageOf(error)}`);
    }
  }
  return opened;
}

export async function tick(input: CommandInput): Promise<CommandResult> {
  const { signal, dialogs } = input;
  const workspaces = await newWorkspaces(input, new Set());
  const ticks = workspaces.map(
    async (workspace) =>
      (await workspace.find(TASKS))?.tick({ signal, onProgress: (text) => dialogs.inform(text) }) ?? [],
  );
  const items: TaskRun[] = (await Promise.all(ticks)).flat();
  return {
    text: items.length ? undefined : "Nothing was due.",
    json: { items, problems: [] },
    exitCode: items.some(({ status }) => status === "failed") ? 1 : 0,
  };
}

export async function daemon(input: CommandInput): Promise<CommandResult> {
  const log = (text: string): void => input.dialogs.inform(`${new Date().toISOString()} ${text}`);
  const { productRoot } = await input.workspace.get(HOST);
  const stop = new AbortController();
  const signal = AbortSignal.any([input.signal, stop.signal]);
  const [known, serving] = [new Set<string>(), [] as Promise<void>[]];
  await input.workspace.find(LIVE_RELOAD);
  // An update of the extension removes this copy. The service manager then starts the new one.
  while (!signal.aborted && existsSync(productRoot)) {
    for (const workspace of await newWorkspaces(input, known)) {
      await workspace.find(LIVE_RELOAD);
      const tasks = await workspace.find(TASKS);
      if (!tasks) continue;
      log(`Serving ${workspace.root}`);
      serving.push(
        tasks
          .serve({ signal, onProgress: log })
          .catch((error: unknown) => log(`${workspace.root}: ${messageOf(error)}`)),
      );
    }
    if (!known.size && !serving.length)
      serving.push(
        Promise.resolve(log('No trusted folder has tasks yet. Use the "trust" command in a folder that has tasks.')),
      );
    await delay(RESCAN_MS, undefined, { signal }).catch(() => undefined);
  }
  stop.abort();
  await Promise.all(serving);
  return { exitCode: input.signal.aborted ? 0 : 1 };
}
