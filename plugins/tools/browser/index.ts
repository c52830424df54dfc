import type { PluginContext } from "#kernel/api";
import { BROWSER_PREVIEW } from "#kernel/contracts/browser";
import { RUN_HOOKS } from "#kernel/contracts/runs";
import { type Tool, TOOLS } from "#kernel/contracts/tools";
import { LazyBrowser } from "./lazy-browser.ts";

export function activate(context: PluginContext): void {
  const browser = context.create(LazyBrowser);
  const { preview } = browser;

  context.provide(BROWSER_PREVIEW, preview);
  context.bind(RUN_HOOKS, "browser", {
    onStart: (run) => preview.runStarted(run),
    onEnd: (run) => preview.runEnded(run),
  });
  for (const { name } of context.manifest.contributes?.tools ?? []) {
    const tool: Tool = { prepare: (input, run) => browser.prepare(name, input, run) };
    context.bind(TOOLS, name, tool);
  }
  context.onDispose(() => browser.dispose());
}
