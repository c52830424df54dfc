import { recordOf } from "#kernel/api";
import { REQUESTS } from "#kernel/contracts/context";
import type { ModelFailureDetails } from "#kernel/contracts/model-failures";
import type { ModelMiddleware } from "#kernel/contracts/models";
import { tokensOf } from "./size.ts";

const MAX_OVERFLOWS = 5;
/** The share of a window, or of a request that was refused, that the next request may take. */
const AFTER_OVERFLOW = 0.75;

export const keepWithinWindow: ModelMiddleware = (next) => {
  /** The smallest request that each model has refused in this run, for servers that do not tell their window. */
  const refused = new Map<string, number>();
  return async (model, original, options) => {
    const { run, signal, isStep } = options;
    if (!run || !isStep) return next(model, original, options);
    let request = original;
    let tokens = tokensOf(request, run.thread.activeEvents);
    const shrink = async (cause: "threshold" | "overflow", limit: number): Promise<boolean> => {
      const { compact } = await import("./compact.ts");
      if (
        !(await compact({
          cause,
          request,
          tokens,
          limit,
          run,
          signal,
          ask: (summary) => next(model, summary, { signal, run }),
        }))
      )
        return false;
      request = { ...request, messages: (await (await run.scope.get(REQUESTS)).build(run)).messages };
      tokens = tokensOf(request, run.thread.activeEvents);
      return true;
    };

    const window = Math.min(model.info.contextWindow || Infinity, refused.get(model.name) ?? Infinity);
    const threshold = (window * run.settings.get("autoSummarizeThreshold")) / 100;
    if (threshold && tokens > threshold) await shrink("threshold", threshold);
    for (let overflows = 1; ; overflows++) {
      try {
        return await next(model, request, options);
      } catch (error) {
        const { code, details } = recordOf(error);
        if (code !== "model.overflow" || overflows === MAX_OVERFLOWS) throw error;
        const fits = Math.min(tokens, (details as ModelFailureDetails | undefined)?.contextWindow ?? Infinity);
        refused.set(model.name, fits);
        if (!(await shrink("overflow", fits * AFTER_OVERFLOW))) throw error;
      }
    }
  };
};
