import type { PluginContext } from "#kernel/api";
import { COMMAND_LIST } from "#kernel/contracts/commands";
import { MODEL_MIDDLEWARE } from "#kernel/contracts/models";
import type { RequestLogReader } from "./reader.ts";

export function activate(context: PluginContext): void {
  context.bind(MODEL_MIDDLEWARE, "request-log", (next) => async (model, request, options) => {
    if (!(options.run ?? context.scope).settings.get("requestLogs")) return next(model, request, options);
    const { RequestLogger } = await import("./log.ts");
    return context.create(RequestLogger).wrap(next)(model, request, options);
  });
  let reader: Promise<RequestLogReader> | undefined;
  const opened = (): Promise<RequestLogReader> =>
    (reader ??= import("./reader.ts").then(({ RequestLogReader }) => context.create(RequestLogReader)));
  context.bind(COMMAND_LIST, "requests list", async (input) => (await opened()).list(input));
  context.bind(COMMAND_LIST, "requests show", async ({ args: [id = ""] }) => (await opened()).show(id));
}
