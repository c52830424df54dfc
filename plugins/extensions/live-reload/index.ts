import type { FSWatcher } from "node:fs";
import { messageOf, type PluginContext } from "#kernel/api";
import { LIVE_RELOAD } from "#kernel/contracts/front-ends";
import { HOST, WORKSPACE } from "#kernel/contracts/kernel";
import { watchPaths } from "./watchers.ts";

/** One save is often several events. */
const SETTLE_MS = 100;

export function activate(context: PluginContext): void {
  const [host, workspace] = [context.get(HOST), context.get(WORKSPACE)];
  let watchers: FSWatcher[] = [];
  let timer: NodeJS.Timeout | undefined;

  const reload = (): void => {
    // Watching comes first, so that a file saved into a new folder during the reload is not missed.
    rewatch();
    host
      .reload()
      .then(() => workspace.reload())
      .catch((error: unknown) => process.emitWarning(`The configuration was not reloaded: ${messageOf(error)}`));
  };
  const schedule = (): void => {
    clearTimeout(timer);
    timer = setTimeout(reload, SETTLE_MS).unref();
  };
  const rewatch = (paths: string[] = workspace.watchedPaths()): void => {
    const previous = watchers;
    watchers = watchPaths(paths, schedule);
    for (const watcher of previous) watcher.close();
  };

  rewatch();
  context.provide(LIVE_RELOAD, {});
  context.onDispose(() => {
    clearTimeout(timer);
    rewatch([]);
  });
  context.onDispose(workspace.onReload(() => rewatch()));
}
