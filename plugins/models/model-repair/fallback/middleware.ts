import { recordOf } from "#kernel/api";
import type { Model, ModelMiddleware, Models } from "#kernel/contracts/models";
import type { Settings } from "#kernel/contracts/settings";
import { warn } from "../notices.ts";
import { mayPass } from "../retry/middleware.ts";

/** The chain is built for each run, so the next run tries the first model again. */
export function fallback(models: Models, defaults: Settings): ModelMiddleware {
  return (next) => {
    const standIns = new Map<string, Model>();
    return async (model, request, options) => {
      const { run } = options;
      const active = standIns.get(model.name);
      if (active) return next(active, request, options);
      try {
        return await next(model, request, options);
      } catch (error) {
        const name = (run?.settings ?? defaults).get("fallbackModel");
        if (!name || !run || options.signal.aborted || !mayPass(error)) throw error;
        const standIn = await models.open(name, run).catch((cause: unknown) => {
          warn(run, `The fallback model cannot be used. ${recordOf(cause).problem}`);
          throw error;
        });
        if (standIn.name === model.name) throw error;
        standIns.set(model.name, standIn);
        options.onDelta?.({ type: "restart" });
        warn(run, `${recordOf(error).problem} Using ${standIn.name} for the rest of this run.`);
        return next(standIn, request, options);
      }
    };
  };
}
