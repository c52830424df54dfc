import type { PluginContext } from "#kernel/api";
import { ATTACHMENT_KINDS } from "#kernel/contracts/attachments";
import { CODE_INDEX } from "#kernel/contracts/code-index";
import { COMMAND_LIST, type ResultOf } from "#kernel/contracts/commands";
import { RUN_HOOKS } from "#kernel/contracts/runs";
import { type Tool, TOOLS } from "#kernel/contracts/tools";
import { INDEX_OFF, LazyIndex } from "./lazy-index.ts";

export function activate(context: PluginContext): void {
  const index = context.create(LazyIndex);
  context.onDispose(() => index.dispose());
  context.provide(CODE_INDEX, index);

  context.bind(RUN_HOOKS, "index", {
    async onPrompt(input, run, replaces) {
      const wanted = index.isOn && !input.omit?.includes("index") && run.settings.get("indexContextTokens") > 0;
      // A request never starts indexing, so no more code is loaded if there is no index.
      if (!wanted || !index.opensQuickly()) return undefined;
      return (await import("./hints.ts")).withHints(input, run, () => index.open(), replaces);
    },
    onEnd: () => index.touch(),
  });
  context.bind(ATTACHMENT_KINDS, "symbol", {
    suggest: async (query) => (index.isOn ? (await import("./symbol-attachment.ts")).suggest(query, index) : []),
    resolve: async (name, scope, signal) =>
      (await import("./symbol-attachment.ts")).resolve(name, await index.open(), scope, signal),
  });
  for (const name of ["search_symbols", "file_outline", "workspace_summary"] as const) {
    const tool: Tool = {
      prepare: async (input, run) => (await import("./tools.ts")).TOOLS[name](input, run, () => index.open()),
    };
    context.bind(TOOLS, name, tool);
  }
  for (const name of ["index search", "index info", "index rebuild", "reindex"] as const)
    context.bind(COMMAND_LIST, name, async (input) =>
      name === "index info" && !index.isOn
        ? ({ text: INDEX_OFF, json: { state: "off" } } satisfies ResultOf<"index info">)
        : (await import("./commands.ts")).COMMANDS[name](input, await index.open()),
    );
  context.bind(COMMAND_LIST, "noindex", async ({ text, args }) => ({
    intent: { kind: "prompt", text: text ?? args.join(" "), omit: ["index"] },
  }));
}
