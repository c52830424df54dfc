import type { PluginContext } from "#kernel/api";
import { COMMAND_LIST } from "#kernel/contracts/commands";
import { MODEL_MIDDLEWARE, MODELS } from "#kernel/contracts/models";

export function activate(context: PluginContext): void {
  const models = context.get(MODELS);
  context.bind(MODEL_MIDDLEWARE, "routing", (next) => async (model, request, options) => {
    const { run } = options;
    const chosen = run?.settings.get("model") ?? "";
    // An agent's own model and a named tier are choices already made. A request with no tools is a summary or a title.
    const isFixed =
      !run?.settings.get("routing") || chosen === run.agent.model || ["light", "medium", "heavy"].includes(chosen);
    if (!run || isFixed || (!request.tools.length && run.settings.get("toolCalling")))
      return next(model, request, options);
    const tiers = await models.tiers(model.info.provider, run);
    if (!Object.values(tiers).includes(model.info.id)) return next(model, request, options);
    const { route } = await import("./route.ts");
    return next(await route({ model, tiers, request, run, models }), request, options);
  });
  context.bind(COMMAND_LIST, "route", async (input) => (await import("./command.ts")).routeCommand(models, input));
}
