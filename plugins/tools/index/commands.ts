import { SleepyError } from "#kernel/api";
import type { CommandInput, CommandResult, ResultOf } from "#kernel/contracts/commands";
import { counted, describeHit, describeInfo, describeSymbols } from "./overview.ts";
import type { WorkspaceIndex } from "./workspace-index.ts";

/** The editor shows the state in a panel, which should not wait for a first reading. */
const EDITOR_WAIT_MS = 2000;

async function showingProgress(
  { dialogs, signal }: CommandInput,
  index: WorkspaceIndex,
  work: () => Promise<void>,
): Promise<void> {
  const stop = await index.onProgress(() => {
    const { length } = index.unread();
    if (length && dialogs.interactive) dialogs.progress(`Indexing: ${counted(length, "file")} remaining`);
  });
  const cancelled = new Promise((resolve) => signal.addEventListener("abort", resolve, { once: true }));
  await Promise.race([work(), cancelled]).finally(stop);
  signal.throwIfAborted();
}

async function report(index: WorkspaceIndex): Promise<ResultOf<"index info">> {
  const json = await index.info();
  return { text: describeInfo(json), json, actions: json.actions };
}

async function search(input: CommandInput, index: WorkspaceIndex): Promise<CommandResult> {
  const limit = Number(input.options.limit ?? 10);
  if (!Number.isInteger(limit) || limit < 1)
    throw new SleepyError({
      code: "usage.bad-limit",
      problem: `--limit cannot be "${String(input.options.limit)}".`,
      next: "Use a whole number of 1 or more.",
    });
  await showingProgress(input, index, () => index.refresh());
  const hits = await index.search(input.args.join(" "), { limit, signal: input.signal });
  const { problem } = index;
  return {
    text: [hits.map(describeHit).join("\n") || "Nothing matches.", problem?.message].filter(Boolean).join("\n"),
    json: {
      items: hits.map((hit) => ({ name: hit.symbols[0]?.name ?? hit.path, description: describeSymbols(hit), ...hit })),
      problems: problem ? [{ path: input.workspace.root, ...problem }] : [],
    },
    actions: problem?.actions,
  };
}

async function info(input: CommandInput, index: WorkspaceIndex): Promise<CommandResult> {
  if (index.host.hostKind !== "vscode") await showingProgress(input, index, () => index.refresh());
  else if (await index.keepFresh()) await index.waitForRefresh({ waitMs: EDITOR_WAIT_MS }).catch(() => undefined);
  return report(index);
}

async function rebuild(input: CommandInput, index: WorkspaceIndex): Promise<CommandResult> {
  await showingProgress(input, index, () => index.rebuild());
  return report(index);
}

export const COMMANDS = { "index search": search, "index info": info, "index rebuild": rebuild, reindex: rebuild };
