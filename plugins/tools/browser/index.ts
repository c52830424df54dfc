// On the start-up path for its run hook, so the tools and Playwright are imported on first use.
import type { PluginContext } from "#kernel/api";
import { BROWSER_PREVIEW } from "#kernel/contracts/browser";
import { HOST, WORKSPACE } from "#kernel/contracts/kernel";
import { RUN_HOOKS } from "#kernel/contracts/runs";
import { type Tool, TOOLS } from "#kernel/contracts/tools";
import { Preview } from "./preview.ts";
import type { BrowserTools } from "./tools.ts";

export function activate(context: PluginContext): void {
  const preview = new Preview();
  let loading: Promise<BrowserTools> | undefined;
  const load = (): Promise<BrowserTools> =>
    (loading ??= import("./tools.ts").then(
      ({ BrowserTools }) => new BrowserTools(context.get(HOST), context.get(WORKSPACE), preview),
    ));

  context.provide(BROWSER_PREVIEW, preview);
  context.bind(RUN_HOOKS, "browser", {
    onStart: (run) => preview.runStarted(run),
    onEnd: (run) => preview.runEnded(run),
  });
  for (const { name } of context.manifest.contributes?.tools ?? []) {
    const tool: Tool = { prepare: async (input, run) => (await load()).prepare(name, input, run) };
    context.bind(TOOLS, name, tool);
  }
  context.onDispose(async () => {
    preview.show(undefined);
    await (await loading)?.close();
  });
}
