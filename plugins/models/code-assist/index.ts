import type { PluginContext } from "#kernel/api";
import { CODE_ASSIST } from "#kernel/contracts/code-assist";
import { PATHS } from "#kernel/contracts/files";
import { WORKSPACE } from "#kernel/contracts/kernel";
import { MODELS } from "#kernel/contracts/models";
import { Completer } from "./completer.ts";
import { rewrite } from "./rewrite.ts";

export function activate(context: PluginContext): void {
  const parts = { workspace: context.get(WORKSPACE), models: context.get(MODELS), paths: context.get(PATHS) };
  const completer = new Completer(parts);
  context.provide(CODE_ASSIST, {
    complete: (excerpt, signal, options) => completer.complete(excerpt, signal, options?.atOnce ?? false),
    rewrite: (request, signal) => rewrite(parts, request, signal),
  });
}
