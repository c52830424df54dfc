import type { PluginContext } from "#kernel/api";
import { CODE_ASSIST } from "#kernel/contracts/code-assist";
import { Completer } from "./completer.ts";
import { Rewriter } from "./rewrite.ts";

export function activate(context: PluginContext): void {
  const completer = context.create(Completer);
  const rewriter = context.create(Rewriter);
  context.provide(CODE_ASSIST, {
    complete: (excerpt, signal, options) => completer.complete(excerpt, signal, options?.atOnce ?? false),
    rewrite: (request, signal) => rewriter.rewrite(request, signal),
  });
}
