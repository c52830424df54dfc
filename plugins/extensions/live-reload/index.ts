import type { FSWatcher } from "node:fs";
import { inject, injectable, messageOf, type PluginContext } from "#kernel/api";
import { LIVE_RELOAD } from "#kernel/contracts/front-ends";
import { HOST, type Host, WORKSPACE, type Workspace } from "#kernel/contracts/kernel";
import type { Undo } from "#kernel/contracts/tokens";
import { watchPaths } from "./watchers.ts";

/** One save is often several events. */
const SETTLE_MS = 100;

@injectable()
class ConfigWatcher {
  private watchers: FSWatcher[] = [];
  private timer?: NodeJS.Timeout;

  constructor(
    @inject(HOST) private readonly host: Host,
    @inject(WORKSPACE) private readonly workspace: Workspace,
  ) {}

  start(): Undo {
    this.watch();
    const stopListening = this.workspace.onReload(() => this.watch());
    return () => {
      stopListening();
      clearTimeout(this.timer);
      this.watch([]);
    };
  }

  private watch(paths = this.workspace.watchedPaths()): void {
    const previous = this.watchers;
    this.watchers = watchPaths(paths, () => {
      clearTimeout(this.timer);
      this.timer = setTimeout(() => this.reload(), SETTLE_MS).unref();
    });
    for (const watcher of previous) watcher.close();
  }

  private reload(): void {
    // Watching comes first, so that a file saved into a new folder during the reload is not missed.
    this.watch();
    this.host
      .reload()
      .then(() => this.workspace.reload())
      .catch((error: unknown) => process.emitWarning(`The configuration was not reloaded: ${messageOf(error)}`));
  }
}

export function activate(context: PluginContext): void {
  context.onDispose(context.create(ConfigWatcher).start());
  context.provide(LIVE_RELOAD, {});
}
