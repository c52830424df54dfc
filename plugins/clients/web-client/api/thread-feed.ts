import { existsSync } from "node:fs";
import { basename } from "node:path";
import { Queue } from "#kernel/api";
import { APPROVAL_MODES } from "#kernel/contracts/approval-modes";
import { appendJoined, type FolderInfo, type ViewState } from "#kernel/contracts/chat";
import { CHANGES_STATS, eventsBefore, readStats, readToolDisplays, viewState } from "#kernel/contracts/chat-view";
import type { LiveEvent, ThreadEvent } from "#kernel/contracts/events";
import type { Workspace } from "#kernel/contracts/kernel";
import { MODELS } from "#kernel/contracts/models";
import type { Session, SessionState } from "#kernel/contracts/sessions";
import { TASKS } from "#kernel/contracts/tasks";
import { THREADS } from "#kernel/contracts/threads";
import type { StreamMessage } from "../protocol.ts";
import type { Stream } from "../server/streams.ts";
import type { OpenThread } from "./open-threads.ts";

/** What the rows of a thread need. The rest is for controls that this page does not have. */
async function folderInfoOf(workspace: Workspace, root: string): Promise<FolderInfo> {
  return {
    root,
    rootName: root === workspace.configRoot ? undefined : "the run's worktree",
    assistantName: workspace.settings.get("assistantName"),
    tools: await readToolDisplays(workspace),
    providers: [],
    hasIndex: false,
    asksForMode: false,
    logins: [],
    planNotices: {},
    commands: [],
    untrusted: [],
    missingPlugins: [],
    problems: [],
  };
}

/** The list of runs calls a task's run by the task's name. */
async function taskNameOf(workspace: Workspace, { owner }: SessionState): Promise<string | undefined> {
  if (owner?.kind !== "task") return undefined;
  const run = await (await workspace.find(TASKS))?.find(owner.id).catch(() => undefined);
  return run?.name;
}

/** A suspended process cannot tell its mode, and the page must not show a stricter one than may apply. */
function stateOf(session: Session): ViewState {
  const state = viewState(session);
  const start = state.running ? session.thread.activeEvents.findLast((event) => event.type === "run-start") : undefined;
  const loosest = Object.keys(APPROVAL_MODES).findLast(
    (mode) => mode === state.approvalMode || mode === start?.approvalMode,
  );
  return { ...state, approvalMode: loosest ?? state.approvalMode };
}

/** Sends the end of a thread, back to `anchor`, and then all that happens in it. It settles when the stream ends. */
export async function feedThread({ workspace, session }: OpenThread, stream: Stream, anchor?: number): Promise<void> {
  const { thread } = session;
  const threads = await workspace.get(THREADS);
  const taskName = await taskNameOf(workspace, session.state());
  const [sent, statsReads] = [new Map<string, string>(), new Queue()];
  const batch: (ThreadEvent | LiveEvent)[] = [];

  const flush = (): void => {
    if (batch.length) stream.send({ type: "events", events: batch.splice(0) });
  };
  const sendIfChanged = (message: StreamMessage): void => {
    const text = JSON.stringify(message);
    if (sent.get(message.type) === text) return;
    sent.set(message.type, text);
    flush();
    stream.send(message);
  };
  const sendState = (): void => {
    if (!existsSync(thread.path)) return stream.end();
    // A task's thread is stored with its checkout, and is not in this folder's list.
    const isOwn = thread.header.workspace === workspace.root;
    const name = taskName ?? (isOwn ? threads.summary(thread.id).name : basename(thread.header.workspace));
    sendIfChanged({ type: "threadName", name });
    sendIfChanged({ type: "state", state: stateOf(session) });
  };
  const sendStats = (): void =>
    void statsReads
      .run(async () => {
        const stats = await readStats(workspace, session, await workspace.get(MODELS));
        sendIfChanged({ type: "stats", stats });
      })
      // The thread can be read and steered without its figures.
      .catch(() => undefined);
  const sendThread = (): void => {
    batch.length = 0;
    const { events, more } = eventsBefore(thread.activeEvents, Infinity, anchor);
    const streamed = session.streamed?.() ?? [];
    stream.send({ type: "thread", id: thread.id, events: [...events, ...streamed], more, draft: { text: "" } });
    sendStats();
  };

  stream.send({ type: "folderInfo", folderInfo: await folderInfoOf(workspace, thread.header.workspace) });
  // Nothing is awaited between these, so no event is missed or sent twice.
  sendThread();
  stream.onEnd(
    session.onState(() => {
      try {
        sendState();
      } catch {
        // The page connects again, and is then told what is wrong.
        stream.end();
      }
    }),
  );
  stream.onEnd(
    session.onEvent((event) => {
      if (event.type === "rewind") return sendThread();
      if (!batch.length) setImmediate(flush);
      appendJoined(batch, event);
      if (CHANGES_STATS.has(event.type)) sendStats();
    }),
  );
  sendState();
  await new Promise<void>((resolve) => stream.onEnd(resolve));
  await statsReads.run(async () => undefined);
}
