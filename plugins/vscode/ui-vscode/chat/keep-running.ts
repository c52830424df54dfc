import type { Memento } from "vscode";
import { messageOf } from "#kernel/api";
import { BACKGROUND } from "#kernel/contracts/background";
import type { EventData } from "#kernel/contracts/events";
import { HOST, type Workspace } from "#kernel/contracts/kernel";
import { HOST_SECRETS } from "#kernel/contracts/secrets";
import type { Session } from "#kernel/contracts/sessions";
import type { Conversation } from "./conversations.ts";

const ASKED = "v1.askedToKeepRunning";
/** VS Code ends the extension five seconds after its window, and the workers must have started by then. */
export const CALLS_WAIT_MS = 1500;
const STOPPED = "This run stopped because its window closed.";

async function explain(session: Session, notice: EventData["notice"]): Promise<void> {
  if (session.state().running)
    await session.withRun(async (run) => run.log.append({ type: "notice", ...notice }), { alongside: true });
}

/** Moves the window's runs to the background when it closes. Nothing can be asked then, so it asks during the first run. */
export class KeepRunning {
  private isAsking = false;
  private hasReadKeys = false;

  constructor(
    private readonly workspace: Workspace,
    private readonly state: Memento,
    private readonly onAskingChange: () => void,
  ) {}

  private get isAnswered(): boolean {
    return this.workspace.settings.origin("keepRunsOnClose") !== "default";
  }

  get asks(): boolean {
    return this.isAsking && !this.isAnswered;
  }

  /** Call it when a run starts in this window. */
  async ask(): Promise<void> {
    if (this.isAnswered || this.state.get(ASKED)) return;
    this.isAsking = true;
    this.onAskingChange();
    await this.state.update(ASKED, true);
  }

  /** Undefined only closes the question. */
  async answer(keeps: boolean | undefined): Promise<void> {
    if (keeps !== undefined) {
      await (await this.workspace.get(HOST)).saveSetting("keepRunsOnClose", keeps);
      await this.workspace.reload();
    }
    this.isAsking = false;
    this.onAskingChange();
  }

  /** The window's secret storage is out of reach when it closes, and the store then has only what was read from it. */
  async readKeys(): Promise<void> {
    if (this.hasReadKeys || !this.workspace.settings.get("keepRunsOnClose")) return;
    this.hasReadKeys = true;
    const store = await this.workspace.find(HOST_SECRETS);
    for (const name of (await store?.names()) ?? []) await store?.get(name);
  }

  /** What is not moved is stopped when its workspace is disposed. */
  async moveAll(running: Conversation[]): Promise<void> {
    await Promise.allSettled(running.map((conversation) => this.move(conversation)));
  }

  private async move({ session, workspace }: Conversation): Promise<void> {
    // A move that the user has asked for is finished, whatever the setting says.
    const isAskedFor = await workspace.get(BACKGROUND).then(
      (background) => background.isMoving?.(session),
      () => false,
    );
    if (!isAskedFor && !this.isAnswered)
      return explain(session, {
        level: "info",
        text: `${STOPPED} To let runs continue in the background, turn on the "keepRunsOnClose" setting.`,
      });
    if (!isAskedFor && !this.workspace.settings.get("keepRunsOnClose")) return;
    try {
      await (await workspace.get(BACKGROUND)).move(session, { waitMs: CALLS_WAIT_MS });
    } catch (error) {
      await explain(session, { level: "warning", text: `${STOPPED} ${messageOf(error)}` });
    }
  }
}
