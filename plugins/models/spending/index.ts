import type { PluginContext } from "#kernel/api";
import { COMMAND_LIST } from "#kernel/contracts/commands";
import { MODEL_MIDDLEWARE } from "#kernel/contracts/models";
import { RUN_HOOKS } from "#kernel/contracts/runs";
import { SPENDING, type Spending } from "#kernel/contracts/spending";
import { Budget } from "./budget.ts";
import { dayOf, Ledger } from "./ledger.ts";
import { Meter } from "./meter.ts";

export function activate(context: PluginContext): void {
  const ledger = context.create(Ledger);
  const budget = new Budget(ledger, context.scope.settings);
  const totalOf: Spending["totalOf"] = async (thread) => (await import("./reports.ts")).threadTotal(ledger, thread);
  context.provide(SPENDING, {
    totalOf,
    costOf: async (thread) => (await totalOf(thread)).cost ?? undefined,
    requestsToday: (provider) =>
      ledger.since(dayOf(Date.now())).filter(({ model }) => model.startsWith(`${provider}/`)).length,
    watchedPaths: () => [ledger.folder],
  });
  context.bind(MODEL_MIDDLEWARE, "cost", new Meter(context.scope, ledger, budget).middleware);
  context.bind(RUN_HOOKS, "budget", budget);
  context.bind(COMMAND_LIST, "cost", async (input) => (await import("./reports.ts")).threadCost(ledger, input));
  context.bind(COMMAND_LIST, "usage", async (input) => (await import("./reports.ts")).usage(ledger, input));
}
