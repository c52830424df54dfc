import { messageOf, type PluginContext } from "#kernel/api";
import { EDITOR_ACTIONS, EDITOR_UI, EDITOR_VIEWS } from "#kernel/contracts/editor";
import { EDITOR_KIT } from "#kernel/contracts/editor-kit";
import type { Workspace } from "#kernel/contracts/kernel";
import { SLEEPYAI_ACCOUNT } from "#kernel/contracts/sleepyai";
import type { Account, Activity, FromPage, ToPage } from "./protocol.ts";

const ACCOUNT_MS = 15_000;

async function accountOf(workspace: Workspace, fresh: boolean): Promise<Account> {
  const account = await workspace.find(SLEEPYAI_ACCOUNT);
  const status = await account?.status();
  if (!account || !status?.connected) return { status };
  return account.usage(AbortSignal.timeout(ACCOUNT_MS), { fresh }).then(
    (usage) => ({ status, usage }),
    (error: unknown) => ({ status, problem: messageOf(error) }),
  );
}

export function activate(context: PluginContext): void {
  const [ui, kit] = [context.get(EDITOR_UI), context.get(EDITOR_KIT)];
  let days = 30;
  const draw = async (fresh = false): Promise<void> => {
    const [workspace, period] = [await ui.workspace(), days];
    const report = (await kit.read("usage", `--days=${period}`)).json as Activity;
    tab.post({ activity: { ...report, days: period, budget: workspace.settings.get("dailyBudget") } });
    tab.post({ account: await accountOf(workspace, fresh) });
  };
  const tab = kit.tab<ToPage, FromPage>({
    plugin: context.manifest.id,
    view: "usage",
    title: "Usage & Billing",
    async onMessage(message) {
      if (message.type === "manage") return kit.perform("account", "--open");
      if (message.type === "signIn") await kit.perform("login", "sleepyai");
      else days = message.days;
      return draw(message.type !== "read" || message.fresh);
    },
  });
  context.bind(EDITOR_VIEWS, "usage", tab);
  context.onDispose(
    ui.onThreadEvent(
      ({ event }) => event.type === "run-end" && tab.visible && void draw().catch((error: unknown) => ui.report(error)),
    ),
  );
  context.bind(EDITOR_ACTIONS, "usage", async () => {
    await ui.workspace();
    tab.show();
  });
}
