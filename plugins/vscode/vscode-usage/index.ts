import { inject, injectable, messageOf, type PluginContext, recordOf } from "#kernel/api";
import { EDITOR_ACTIONS, EDITOR_UI, EDITOR_VIEWS, type EditorUi } from "#kernel/contracts/editor";
import { EDITOR_KIT, type EditorKit, type Tab } from "#kernel/contracts/editor-kit";
import type { Workspace } from "#kernel/contracts/kernel";
import { SLEEPYAI_ACCOUNT } from "#kernel/contracts/sleepyai";
import type { Undo } from "#kernel/contracts/tokens";
import type { Account, FromPage, ToPage } from "./protocol.ts";

const ACCOUNT_MS = 15_000;

@injectable()
class UsagePage {
  readonly tab: Tab<ToPage>;
  private days = 30;
  private account: Account = {};

  constructor(
    @inject(EDITOR_UI) private readonly ui: EditorUi,
    @inject(EDITOR_KIT) private readonly kit: EditorKit,
  ) {
    this.tab = kit.tab<ToPage, FromPage>({
      plugin: "vscode-usage",
      view: "usage",
      title: "Usage & Billing",
      onMessage: (message) => this.onMessage(message),
    });
  }

  async show(): Promise<void> {
    await this.ui.workspace();
    this.tab.show();
  }

  redrawAfterRuns(): Undo {
    return this.ui.onThreadEvent(({ event }) => {
      if (event.type === "run-end" && this.tab.visible) this.draw().catch((error: unknown) => this.ui.report(error));
    });
  }

  private async onMessage(message: FromPage): Promise<unknown> {
    if (message.type === "manage") return this.kit.perform("account", "--open");
    if (message.type === "signIn") await this.kit.perform("login", "sleepyai");
    else if (message.type === "read") this.days = message.days;
    else {
      const action = this.account.actions?.[message.index];
      if (action) await this.ui.runAction(action);
    }
    return this.draw(message.type !== "read" || message.fresh);
  }

  private async draw(fresh = false): Promise<void> {
    const [workspace, days] = [await this.ui.workspace(), this.days];
    const { json } = await this.kit.read("usage", `--days=${days}`);
    this.tab.post({ activity: { ...json, days, budget: workspace.settings.get("dailyBudget") } });
    this.account = await this.readAccount(workspace, fresh);
    this.tab.post({ account: this.account });
  }

  private async readAccount(workspace: Workspace, fresh: boolean): Promise<Account> {
    const account = await workspace.find(SLEEPYAI_ACCOUNT);
    const status = await account?.status();
    if (!account || !status?.connected) return { status };
    return account.usage(AbortSignal.timeout(ACCOUNT_MS), { fresh }).then(
      (usage) => ({ status, usage }),
      (error: unknown) => ({ status, problem: messageOf(error), actions: this.ui.shownActions(recordOf(error)) }),
    );
  }
}

export function activate(context: PluginContext): void {
  const page = context.create(UsagePage);
  context.onDispose(page.redrawAfterRuns());
  context.bind(EDITOR_VIEWS, "usage", page.tab);
  context.bind(EDITOR_ACTIONS, "usage", () => page.show());
}
