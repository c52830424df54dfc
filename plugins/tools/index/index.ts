import { existsSync, readdirSync, statSync } from "node:fs";
import { join } from "node:path";
import { type PluginContext, SleepyError } from "#kernel/api";
import { ATTACHMENT_KINDS } from "#kernel/contracts/attachments";
import { CODE_INDEX } from "#kernel/contracts/code-index";
import { COMMAND_LIST, type ResultOf } from "#kernel/contracts/commands";
import { HOST, WORKSPACE } from "#kernel/contracts/kernel";
import { RUN_HOOKS } from "#kernel/contracts/runs";
import { type Tool, TOOLS } from "#kernel/contracts/tools";
import type { WorkspaceIndex } from "./workspace-index.ts";

/** A larger store, of some 1,500 files, takes too long to open for a request to wait. */
const MAX_COLD_BYTES = 4 * 1024 * 1024;
const OFF = "The index is off.";

function opensQuickly(folder: string): boolean {
  try {
    const segments = existsSync(folder) ? readdirSync(folder).filter((name) => /^\d/.test(name)) : [];
    const bytes = segments.reduce((sum, name) => sum + statSync(join(folder, name)).size, 0);
    return bytes > 0 && bytes <= MAX_COLD_BYTES;
  } catch {
    // Another process is rewriting it.
    return false;
  }
}

export function activate(context: PluginContext): void {
  const [host, workspace] = [context.get(HOST), context.get(WORKSPACE)];
  const folder = join(host.home, "index", workspace.key);
  let opening: Promise<WorkspaceIndex> | undefined;
  const isOn = (): boolean => workspace.settings.get("repoIndex");
  const index = async (): Promise<WorkspaceIndex> => {
    if (!isOn()) throw new SleepyError({ code: "config.index-off", problem: OFF, next: 'Set "repoIndex" to true.' });
    return (opening ??= import("./workspace-index.ts").then((code) =>
      code.WorkspaceIndex.open(host, workspace, folder),
    ));
  };
  context.onDispose(
    workspace.onReload(() => {
      if (isOn()) return;
      void opening?.then((open) => open.dispose()).catch(() => undefined);
      opening = undefined;
    }),
  );
  context.onDispose(async () => (await opening)?.dispose());

  context.provide(CODE_INDEX, {
    info: async () => (await index()).info(),
    keepFresh: async () => isOn() && (await index()).keepFresh(),
    search: async (query, options) => (await index()).search(query, options),
    symbols: async (query, options) => (await index()).symbols(query, options),
    refresh: async (paths) => (await index()).refresh(paths),
    rebuild: async () => (await index()).rebuild(),
  });
  context.bind(RUN_HOOKS, "index", {
    async onPrompt(input, run) {
      const wanted = isOn() && !input.omit?.includes("index") && run.settings.get("indexContextTokens") > 0;
      // A request never starts the index, so where there is none it loads no more code.
      if (!wanted || !(opening || opensQuickly(folder))) return undefined;
      return (await import("./hints.ts")).withHints(input, run, index);
    },
    onEnd: async () => (await opening?.catch(() => undefined))?.touch(),
  });
  context.bind(ATTACHMENT_KINDS, "symbol", {
    suggest: async (query) => (!isOn() ? [] : (await import("./symbol-kind.ts")).suggest(query, await index())),
    resolve: async (name, scope, signal) =>
      (await import("./symbol-kind.ts")).resolve(name, await index(), scope, signal),
  });
  for (const name of ["search_symbols", "file_outline", "workspace_summary"] as const) {
    const tool: Tool = { prepare: async (input, run) => (await import("./tools.ts")).TOOLS[name](input, run, index) };
    context.bind(TOOLS, name, tool);
  }
  for (const name of ["index search", "index info", "index rebuild", "reindex"] as const)
    context.bind(COMMAND_LIST, name, async (input) =>
      name === "index info" && !isOn()
        ? ({ text: OFF, json: { state: "off" } } satisfies ResultOf<"index info">)
        : (await import("./commands.ts")).COMMANDS[name](input, await index()),
    );
  context.bind(COMMAND_LIST, "noindex", async ({ text, args }) => ({
    intent: { kind: "prompt", text: text ?? args.join(" "), omit: ["index"] },
  }));
}
