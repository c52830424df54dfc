import type { PlanEntryStatus, ToolCallContent, ToolCallUpdate } from "@agentclientprotocol/sdk";
import { actionsOf } from "#kernel/api";
import type { EventOf, LiveEvent, PlanStep, ThreadEvent } from "#kernel/contracts/events";
import { isMove } from "#kernel/contracts/last-run";
import { actionLines } from "./actions.ts";
import { fenced, type Peer } from "./peer.ts";
import { describeCall, hunkDiffs, inputOf, textContent } from "./tool-calls.ts";

const STEP_STATUS: Record<PlanStep["status"], PlanEntryStatus> = {
  pending: "pending",
  active: "in_progress",
  done: "completed",
};
const TAIL_CHARACTERS = 4000;
const OUTPUT_MS = 200;

interface OpenCall {
  diffs?: ToolCallContent[];
  /** Its output, while it waits for an answer about what the sandbox blocked. */
  blocked?: ToolCallContent[];
  tail: string;
  sending?: NodeJS.Timeout;
}

/** Turns a thread's events into session updates. */
export class Relay {
  private readonly calls = new Map<string, OpenCall>();
  private readonly streamed = new Set<"text-delta" | "reasoning-delta">();

  constructor(
    private readonly peer: Peer,
    private readonly root: string,
  ) {}

  add(event: ThreadEvent | LiveEvent): void {
    const { peer, root } = this;
    switch (event.type) {
      case "user":
        return peer.update({ sessionUpdate: "user_message_chunk", content: { type: "text", text: event.text } });
      case "text-delta":
        this.streamed.add(event.type);
        return peer.say(event.text);
      case "reasoning-delta":
        this.streamed.add(event.type);
        return this.think(event.text);
      case "restart":
        // The protocol cannot remove text that was sent.
        if (this.streamed.has("text-delta")) peer.notice("info", "The reply was interrupted. Trying again.");
        return this.streamed.clear();
      case "assistant":
        return this.reply(event);
      case "approval-request":
        // A subagent's call is in no reply of this thread.
        if (!this.calls.has(event.callId)) this.announce(event.callId, event.tool);
        return this.change({
          toolCallId: event.callId,
          ...describeCall(event, root),
          content: this.calls.get(event.callId)?.blocked ?? hunkDiffs(event.effects, root),
        });
      case "approval":
        if (event.callId.includes("/"))
          this.end({ toolCallId: event.callId, status: event.approved ? "completed" : "failed" });
        return;
      case "tool-start":
        return this.start(event);
      case "tool-output":
        return this.output(event.callId, event.text);
      case "tool-blocked":
        return this.block(event);
      case "tool-result":
        return this.result(event);
      case "plan":
        return peer.update({
          sessionUpdate: "plan",
          entries: event.steps.map(({ text, status }) => ({
            content: text,
            status: STEP_STATUS[status],
            priority: "medium",
          })),
        });
      case "notice":
        return peer.notice(event.level, event.text, actionsOf(event));
      case "run-end":
        if (isMove(event)) peer.notice("info", "The run has moved to the background.");
        return this.streamed.clear();
    }
  }

  /** Whole files, to show from now on in place of the log's hunks. */
  keepDiffs(callId: string, diffs: ToolCallContent[]): void {
    const call = this.calls.get(callId);
    if (call) call.diffs = diffs;
  }

  private think(text: string): void {
    this.peer.update({ sessionUpdate: "agent_thought_chunk", content: { type: "text", text } });
  }

  private reply({ reasoning, text, calls }: EventOf<"assistant">): void {
    if (reasoning && !this.streamed.has("reasoning-delta")) this.think(reasoning);
    if (text && !this.streamed.has("text-delta")) this.peer.say(text);
    this.streamed.clear();
    for (const call of calls) this.announce(call.id, call.name, inputOf(call.arguments));
  }

  private announce(toolCallId: string, name: string, rawInput?: unknown): void {
    this.calls.set(toolCallId, { tail: "" });
    this.peer.update({ sessionUpdate: "tool_call", toolCallId, name, title: name, status: "pending", rawInput });
  }

  private start(event: EventOf<"tool-start">): void {
    const content = this.calls.get(event.callId)?.diffs ?? hunkDiffs(event.effects, this.root);
    this.keepDiffs(event.callId, content);
    this.change({ toolCallId: event.callId, ...describeCall(event, this.root), status: "in_progress", content });
  }

  /** Each update replaces the last, so only the end of the output is sent, and not too often. */
  private output(toolCallId: string, text: string): void {
    const call = this.calls.get(toolCallId);
    if (!call) return;
    call.tail = (call.tail + text).slice(-TAIL_CHARACTERS);
    call.sending ??= setTimeout(() => {
      call.sending = undefined;
      this.change({ toolCallId, content: [textContent(fenced(call.tail))] });
    }, OUTPUT_MS);
  }

  private block({ callId, text }: EventOf<"tool-blocked">): void {
    const blocked = [textContent(fenced(text))];
    clearTimeout(this.calls.get(callId)?.sending);
    this.calls.set(callId, { tail: "", blocked });
    this.change({ toolCallId: callId, status: "pending", content: blocked });
  }

  private result({ callId, status, text, refusal, actions = [] }: EventOf<"tool-result">): void {
    const advice = actions.length ? [textContent(actionLines(actions, this.peer.scope).join("\n\n"))] : [];
    const diffs = status === "done" ? this.calls.get(callId)?.diffs : undefined;
    this.end({
      toolCallId: callId,
      title: refusal?.title,
      status: status === "done" ? "completed" : "failed",
      content: diffs?.length ? diffs : [textContent(fenced(text)), ...advice],
    });
  }

  private end(update: ToolCallUpdate): void {
    clearTimeout(this.calls.get(update.toolCallId)?.sending);
    this.calls.delete(update.toolCallId);
    this.change(update);
  }

  private change(update: ToolCallUpdate): void {
    this.peer.update({ sessionUpdate: "tool_call_update", ...update });
  }
}
