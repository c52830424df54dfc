import { inject, injectable, recordOf } from "#kernel/api";
import { type ModelMiddleware, MODELS, type Models } from "#kernel/contracts/models";

/** What an account gets for a model that its plan or key does not cover. */
const NOT_COVERED = ["model.unknown", "model.no-credit", "model.auth"];

@injectable()
export class Router {
  constructor(@inject(MODELS) private readonly models: Models) {}

  readonly middleware: ModelMiddleware = (next) => {
    const { models } = this;
    /** The ids that this run has been refused. */
    const refusedIds = new Set<string>();
    return async (model, request, options) => {
      const { run } = options;
      const chosen = run?.settings.get("model") ?? "";
      // An agent's own model and a named tier are choices already made. A request with no tools is a summary or a title.
      const isFixed =
        !run?.settings.get("routing") || chosen === run.agent.model || ["light", "medium", "heavy"].includes(chosen);
      if (!run || isFixed || (!request.tools.length && run.settings.get("toolCalling")))
        return next(model, request, options);
      const all = await models.tiers(model.info.provider, run);
      if (!Object.values(all).includes(model.info.id)) return next(model, request, options);
      const tiers = Object.fromEntries(Object.entries(all).filter(([, id]) => !refusedIds.has(id)));
      const routed = await (await import("./route.ts")).route({ model, tiers, request, run, models });
      return next(routed, request, options).catch((error: unknown) => {
        const { code, problem } = recordOf(error);
        if (routed.name === model.name || !NOT_COVERED.includes(code)) throw error;
        refusedIds.add(routed.info.id);
        run.log.append({ type: "notice", level: "warning", text: `${problem} Using ${model.name} instead.` });
        return next(model, request, options);
      });
    };
  };
}
