import type { PluginContext } from "#kernel/api";
import { COMMAND_LIST } from "#kernel/contracts/commands";
import { HOST } from "#kernel/contracts/kernel";
import { MODEL_MIDDLEWARE } from "#kernel/contracts/models";
import type { Reader } from "./reader.ts";

export function activate(context: PluginContext): void {
  context.bind(MODEL_MIDDLEWARE, "request-log", (next) => async (model, request, options) => {
    if (!(options.run ?? context.scope).settings.get("requestLogs")) return next(model, request, options);
    const { logged } = await import("./log.ts");
    return logged(context.get(HOST), context.scope, next)(model, request, options);
  });
  let reader: Promise<Reader> | undefined;
  const opened = (): Promise<Reader> =>
    (reader ??= import("./reader.ts").then(({ Reader }) => new Reader(context.get(HOST).home)));
  context.bind(COMMAND_LIST, "requests list", async (input) => (await opened()).list(input));
  context.bind(COMMAND_LIST, "requests show", async ({ args: [id = ""] }) => (await opened()).show(id));
}
