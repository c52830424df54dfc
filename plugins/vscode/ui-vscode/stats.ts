import { MODELS } from "#kernel/contracts/models";
import type { Chat } from "./chat.ts";
import type { Stats } from "./protocol.ts";
import { readCommand } from "./run-command.ts";

const INSPECT_MS = 2000;
/** The models whose servers have been asked for their window. */
const inspected = new Set<string>();

export async function readStats(chat: Chat): Promise<Stats> {
  const { activeEvents } = chat.session.thread;
  const last = activeEvents.findLast(
    (event) => (event.type === "assistant" && event.usage) || event.type === "compaction",
  );
  if (!last) return {};
  const { total } = ((await readCommand(chat, ["cost"]))?.json ?? {}) as Pick<Stats, "total">;
  // After a compaction the figure is unknown until the next request.
  if (last.type !== "assistant" || !last.usage) return { total };
  const model = await (await chat.workspace.get(MODELS)).open(last.model).catch(() => undefined);
  if (model && !model.info.contextWindow && !inspected.has(model.name)) {
    inspected.add(model.name);
    await model.inspect?.(AbortSignal.timeout(INSPECT_MS)).catch(() => undefined);
  }
  return { total, used: last.usage.input + last.usage.output, window: model?.info.contextWindow };
}
