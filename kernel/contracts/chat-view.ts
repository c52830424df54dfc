// What a front end reads from a session to fill the chat's page.
import { readFile } from "node:fs/promises";
import { basename, join } from "node:path";
import { offersOf, spelledOut } from "../util/request-text.ts";
import { readCommand } from "./call-command.ts";
import type { EventRange, Stats, ToolDisplays, ViewState } from "./chat.ts";
import type { StoredImage, ThreadEvent } from "./events.ts";
import type { Scope, Workspace } from "./kernel.ts";
import type { Models } from "./models.ts";
import type { Session } from "./sessions.ts";
import type { Thread } from "./threads.ts";
import { type ApprovalRequest, TOOL_GROUPS, TOOL_SOURCES, TOOLS } from "./tools.ts";

/** After an event of these types, the stats must be read again. */
export const CHANGES_STATS: ReadonlySet<string> = new Set(["assistant", "compaction", "run-end"]);

const RANGE_EVENTS = 120;

/**
 * The last events before `beforeSeq`, reaching back to `anchor` if that is earlier. It starts at a message, so that
 * a call is never separated from its result.
 */
export function eventsBefore(events: readonly ThreadEvent[], beforeSeq = Infinity, anchor = Infinity): EventRange {
  const end = events.findLastIndex(({ seq }) => seq < beforeSeq) + 1;
  const start = events.findLastIndex(
    ({ type, seq }, index) => index <= end - RANGE_EVENTS && seq <= anchor && (type === "user" || type === "assistant"),
  );
  return { events: events.slice(Math.max(0, start), end), more: start > 0 };
}

/** Characters that reverse the direction of text could make the page show a different command from the one that runs. */
function withControlsEscaped(request: ApprovalRequest): ApprovalRequest {
  const spell = (_key: string, value: unknown): unknown => (typeof value === "string" ? spelledOut(value) : value);
  return { ...(JSON.parse(JSON.stringify(request), spell) as ApprovalRequest), callId: request.callId };
}

export function viewState(session: Session): ViewState {
  const { approval, ...state } = session.state();
  const [agent = "", model, effort, approvalMode = ""] = ["agent", "model", "reasoningEffort", "approvalMode"].map(
    (key) => session.setting(key) as string | undefined,
  );
  return {
    ...state,
    approval: approval && withControlsEscaped({ ...approval.request, offers: offersOf(approval.request) }),
    agent,
    model,
    effort,
    approvalMode,
  };
}

export async function readStats(workspace: Workspace, session: Session, models: Models): Promise<Stats> {
  const { activeEvents } = session.thread;
  const last = activeEvents.findLast(
    (event) => (event.type === "assistant" && event.usage) || event.type === "compaction",
  );
  if (!last) return {};
  const total = (await readCommand(["cost"], workspace, session))?.json?.total;
  // After a compaction the figure is unknown until the next request.
  if (last.type !== "assistant" || !last.usage) return { total };
  const model = await models.open(last.model).catch(() => undefined);
  if (!model?.info.contextWindow) await model?.inspectOnce?.();
  return { total, used: last.usage.input + last.usage.output, window: model?.info.contextWindow };
}

export function dataUrlOf({ blobFolder }: Thread, { mediaType, blob }: StoredImage): Promise<string | undefined> {
  return readFile(join(blobFolder, basename(blob)), "base64").then(
    (base64) => `data:${mediaType};base64,${base64}`,
    () => undefined,
  );
}

/** Read from the manifests and not from the log, so that refused calls and old threads have their icons too. */
export async function readToolDisplays(scope: Scope): Promise<ToolDisplays> {
  const [tools, groups, sources] = await Promise.all([
    scope.contributions(TOOLS),
    scope.contributions(TOOL_GROUPS),
    scope.contributions(TOOL_SOURCES),
  ]);
  return {
    declared: tools.map(({ data: { name, icon, view, group } }) => ({
      name,
      icon: icon ?? groups.find((each) => each.name === group)?.data.icon,
      view,
    })),
    prefixes: sources.flatMap(({ data: { prefix, icon } }) => (prefix && icon ? { prefix, icon } : [])),
  };
}
