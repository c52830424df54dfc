// On the start-up path where there are Claude Code settings, so the rest is imported on first use.
import type { PluginContext } from "#kernel/api";
import { COMMAND_LIST } from "#kernel/contracts/commands";
import { FILE_KINDS } from "#kernel/contracts/kernel";

export function activate(context: PluginContext): void {
  context.bind(COMMAND_LIST, "import", async (input) =>
    context.create((await import("./command.ts")).ImportCommand).run(input),
  );
  for (const part of ["settings", "hooks"] as const)
    context.bind(
      FILE_KINDS,
      `claude-rule-${part}`,
      async (text, path) => (await (await import("./live-rules.ts")).readLiveRules(text, path))[part],
    );
}
