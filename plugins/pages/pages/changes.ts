import { LIVE_RELOAD } from "#kernel/contracts/front-ends";
import type { Workspace } from "#kernel/contracts/kernel";
import type { PageClient } from "#kernel/contracts/pages";
import type { Undo } from "#kernel/contracts/tokens";
import { findPage } from "./find.ts";

const DEBOUNCE_MS = 50;

/** Tells a visible page when its data may have changed. */
export class PageChanges {
  private workspace: Workspace | undefined;
  private undos: (Undo | undefined)[] = [];
  private timer: NodeJS.Timeout | undefined;
  private readonly stopListening: Undo;

  constructor(
    private readonly name: string,
    private readonly client: PageClient,
  ) {
    this.stopListening = client.onChange(this.tell);
  }

  readonly tell = (): void => {
    this.timer ??= setTimeout(() => {
      this.timer = undefined;
      if (this.client.visible) this.client.post({ type: "changed" });
    }, DEBOUNCE_MS);
  };

  /** The client's folder may change while the page is open. */
  follow(workspace: Workspace): void {
    if (workspace !== this.workspace) this.watch(workspace);
  }

  dispose(): void {
    this.stopListening();
    this.stopWatching();
    clearTimeout(this.timer);
  }

  private watch(workspace: Workspace): void {
    this.stopWatching();
    this.workspace = workspace;
    const { undos } = this;
    const reloaded = (): void => {
      // The services that the page watches may have been replaced.
      this.watch(workspace);
      this.tell();
    };
    undos.push(workspace.onReload(() => queueMicrotask(() => undos === this.undos && reloaded())));
    const keep = (undo: Undo | undefined): unknown => (undos === this.undos ? undos.push(undo) : undo?.());
    const watchPage = async (): Promise<void> => {
      await workspace.find(LIVE_RELOAD);
      const page = await findPage(workspace, this.name);
      const timer = page.data.pollSeconds && setInterval(this.tell, page.data.pollSeconds * 1000).unref();
      keep(() => clearInterval(timer));
      keep(await (await page.load()).watch?.(workspace, this.tell));
    };
    // The page's own reads report the same failure.
    watchPage().catch(() => undefined);
  }

  private stopWatching(): void {
    const { undos } = this;
    this.undos = [];
    for (const undo of undos) undo?.();
  }
}
