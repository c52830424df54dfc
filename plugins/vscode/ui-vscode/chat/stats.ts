import { MODELS } from "#kernel/contracts/models";
import type { Workspace } from "#kernel/contracts/kernel";
import type { Session } from "#kernel/contracts/sessions";
import type { Stats } from "../protocol.ts";
import { readCommand } from "../commands/call-command.ts";

const INSPECT_MS = 2000;
/** The models whose servers have been asked for their context window. */
const inspected = new Set<string>();

export async function readStats(workspace: Workspace, session: Session): Promise<Stats> {
  const { activeEvents } = session.thread;
  const last = activeEvents.findLast(
    (event) => (event.type === "assistant" && event.usage) || event.type === "compaction",
  );
  if (!last) return {};
  const total = (await readCommand("cost", workspace, session))?.json?.total;
  // After a compaction the figure is unknown until the next request.
  if (last.type !== "assistant" || !last.usage) return { total };
  const model = await (await workspace.get(MODELS)).open(last.model).catch(() => undefined);
  if (model && !model.info.contextWindow && !inspected.has(model.name)) {
    inspected.add(model.name);
    await model.inspect?.(AbortSignal.timeout(INSPECT_MS)).catch(() => undefined);
  }
  return { total, used: last.usage.input + last.usage.output, window: model?.info.contextWindow };
}
