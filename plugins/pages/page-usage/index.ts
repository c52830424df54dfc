import { codeOf, messageOf, type PluginContext, recordOf } from "#kernel/api";
import type { CommandJson } from "#kernel/contracts/commands";
import type { ShownAction } from "#kernel/contracts/editor";
import { LIVE_RELOAD } from "#kernel/contracts/front-ends";
import type { Workspace } from "#kernel/contracts/kernel";
import { type PageAct, PAGE_LIST, type PageRead } from "#kernel/contracts/pages";
import { SECRETS } from "#kernel/contracts/secrets";
import { type AccountStatus, type AccountUsage, SLEEPYAI_ACCOUNT } from "#kernel/contracts/sleepyai";
import { SPENDING } from "#kernel/contracts/spending";
import type { Undo } from "#kernel/contracts/tokens";

const ACCOUNT_MS = 15_000;

export type Activity = CommandJson["usage"] & {
  days: number;
  /** USD per day. 0 means no budget. */
  budget: number;
};

export interface Figures {
  usage?: AccountUsage;
  problem?: { text: string; actions: ShownAction[]; isRefused: boolean };
}

const reads = {
  async activity(days: number, { workspace, command }: PageRead): Promise<Activity> {
    const { json } = await command(["usage", `--days=${days}`]);
    return { ...json, days, budget: workspace.settings.get("dailyBudget") };
  },

  /** Undefined if SleepyAI's plugin is disabled. */
  async account(_: undefined, { workspace }: PageRead): Promise<AccountStatus | undefined> {
    return (await workspace.find(SLEEPYAI_ACCOUNT))?.status();
  },

  /** Apart from `account`, so that a slow server does not delay a sign-out. The service decides when to ask it again. */
  async figures(_: undefined, { workspace, client }: PageRead): Promise<Figures> {
    const signal = AbortSignal.timeout(ACCOUNT_MS);
    try {
      return { usage: await (await workspace.find(SLEEPYAI_ACCOUNT))?.usage(signal) };
    } catch (error) {
      const text = signal.aborted ? "SleepyAI did not answer in time." : messageOf(error);
      return {
        problem: { text, actions: client.shownActions(recordOf(error)), isRefused: codeOf(error) === "model.auth" },
      };
    }
  },
};

const acts = {
  async refresh(_: undefined, { workspace }: PageAct): Promise<void> {
    const account = await workspace.find(SLEEPYAI_ACCOUNT);
    // `figures` shows the failure.
    await account?.usage(AbortSignal.timeout(ACCOUNT_MS), { fresh: true }).catch(() => undefined);
  },

  async signIn(_: undefined, { perform }: PageAct): Promise<void> {
    await perform(["login", "sleepyai"]);
  },

  async signOut(_: undefined, { dialogs, command }: PageAct): Promise<void> {
    const detail = "You cannot use its models until you sign in again.";
    if (await dialogs.confirm("Sign out of SleepyAI?", detail)) await command(["logout", "sleepyai"]);
  },
};

export type UsagePage = { reads: typeof reads; acts: typeof acts };

/** Terminals and tasks also sign in and spend. */
async function watch(workspace: Workspace, changed: () => void): Promise<Undo | undefined> {
  const stores = [await workspace.find(SECRETS), await workspace.find(SPENDING)];
  const paths = stores.flatMap((store) => store?.watchedPaths?.() ?? []);
  return (await workspace.find(LIVE_RELOAD))?.watch(paths, changed);
}

export function activate(context: PluginContext): void {
  context.bind(PAGE_LIST, "usage", { reads, acts, watch });
}
