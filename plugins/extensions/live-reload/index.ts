import type { FSWatcher } from "node:fs";
import { inject, injectable, messageOf, type PluginContext } from "#kernel/api";
import { LIVE_RELOAD } from "#kernel/contracts/front-ends";
import { HOST, type Host, WORKSPACE, type Workspace } from "#kernel/contracts/kernel";
import type { Undo } from "#kernel/contracts/tokens";
import { watchPaths } from "./watchers.ts";

/** One save is often several events. */
const SETTLE_MS = 100;

class PathWatcher {
  private watchers: FSWatcher[] = [];
  private timer?: NodeJS.Timeout;

  constructor(
    private readonly paths: () => string[],
    private readonly listener: () => void,
  ) {
    this.watch();
  }

  watch(paths = this.paths()): void {
    const previous = this.watchers;
    this.watchers = watchPaths(paths, () => {
      clearTimeout(this.timer);
      this.timer = setTimeout(() => {
        // Watching comes first, so that a file saved into a new folder meanwhile is not missed.
        this.watch();
        this.listener();
      }, SETTLE_MS).unref();
    });
    for (const watcher of previous) watcher.close();
  }

  readonly stop: Undo = () => {
    clearTimeout(this.timer);
    this.watch([]);
  };
}

@injectable()
class ConfigWatcher {
  constructor(
    @inject(HOST) private readonly host: Host,
    @inject(WORKSPACE) private readonly workspace: Workspace,
  ) {}

  start(): Undo {
    const watcher = new PathWatcher(
      () => this.workspace.watchedPaths(),
      () => this.reload(),
    );
    const stopListening = this.workspace.onReload(() => watcher.watch());
    return () => {
      stopListening();
      watcher.stop();
    };
  }

  private reload(): void {
    this.host
      .reload()
      .then(() => this.workspace.reload())
      .catch((error: unknown) => process.emitWarning(`The configuration was not reloaded: ${messageOf(error)}`));
  }
}

export function activate(context: PluginContext): void {
  context.onDispose(context.create(ConfigWatcher).start());
  context.provide(LIVE_RELOAD, { watch: (paths, listener) => new PathWatcher(() => paths, listener).stop });
}
