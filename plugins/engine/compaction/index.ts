import type { PluginContext } from "#kernel/api";
import { COMMAND_LIST } from "#kernel/contracts/commands";
import { HISTORY_VIEWS } from "#kernel/contracts/context";
import { MODEL_MIDDLEWARE } from "#kernel/contracts/models";
import { keepWithinWindow } from "./middleware.ts";
import { view } from "./view.ts";

export function activate(context: PluginContext): void {
  context.bind(HISTORY_VIEWS, "compaction", view);
  context.bind(MODEL_MIDDLEWARE, "compaction", keepWithinWindow);
  for (const { name } of context.manifest.contributes?.commands ?? []) {
    context.bind(
      COMMAND_LIST,
      name,
      async (input) => (await (await import("./commands.ts")).commands[name]?.(input)) ?? {},
    );
  }
}
