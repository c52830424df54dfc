import type { PluginContext } from "#kernel/api";
import { HOST } from "#kernel/contracts/kernel";
import { MODEL_MIDDLEWARE } from "#kernel/contracts/models";

export function activate(context: PluginContext): void {
  context.bind(MODEL_MIDDLEWARE, "request-log", (next) => async (model, request, options) => {
    if (!(options.run ?? context.scope).settings.get("requestLogs")) return next(model, request, options);
    const { logged } = await import("./log.ts");
    return logged(context.get(HOST), context.scope, next)(model, request, options);
  });
}
