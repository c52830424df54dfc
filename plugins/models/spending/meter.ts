import { messageOf } from "#kernel/api";
import type { Scope } from "#kernel/contracts/kernel";
import { type ModelMiddleware, MODELS, type Price } from "#kernel/contracts/models";
import { PRICES } from "#kernel/contracts/prices";
import { type Budget, hasLimit, runAndParents } from "./budget.ts";
import type { Ledger } from "./ledger.ts";
import { costOf } from "./money.ts";

/** A cost that the provider reports wins over a computed one. */
export function meter(scope: Scope, ledger: Ledger, budget: Budget): ModelMiddleware {
  return (next) => async (model, request, options) => {
    const reply = await next(model, request, options);
    const { run } = options;
    let { usage } = reply;
    if (usage && usage.cost === undefined) {
      // A provider that picks the model itself names the one that answered.
      const answering =
        reply.model === model.name ? model : await (await scope.get(MODELS)).open(reply.model, run).catch(() => model);
      const { input } = usage;
      const priceOf = async (): Promise<Price | undefined> =>
        (await (await scope.find(PRICES))?.of(answering.info, input, run?.scope))?.price;
      let price = await priceOf();
      // A short run does not otherwise read the server's catalog, and a limit cannot work without a price.
      if (!price && hasLimit(run)) {
        await answering.inspectOnce?.();
        price = await priceOf();
      }
      if (price) usage = { ...usage, cost: costOf(usage, price) };
    }
    if (run) budget.charge(run, reply.model, usage);
    try {
      const threads = runAndParents(run).map(({ thread }) => thread.id);
      ledger.add({ at: Date.now(), model: reply.model, threads, input: 0, output: 0, ...usage });
    } catch (error) {
      if (run)
        budget.warnOnce(
          run,
          `Usage cannot be recorded, so the daily budget does not count this run: ${messageOf(error)}`,
        );
    }
    return { ...reply, usage };
  };
}
