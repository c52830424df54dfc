import { appendJoined } from "#kernel/contracts/chat";
import type { LiveEvent, ThreadEvent } from "#kernel/contracts/events";

/** What has streamed and is not in the log yet, for a page that opens in mid-run. */
export class LiveTail {
  private phase: LiveEvent[] = [];
  private reply: LiveEvent[] = [];
  private readonly outputs = new Map<string, LiveEvent[]>();

  get events(): LiveEvent[] {
    return [...this.phase, ...this.reply, ...[...this.outputs.values()].flat()];
  }

  add(event: ThreadEvent | LiveEvent): void {
    if (event.type === "text-delta" || event.type === "reasoning-delta") appendJoined(this.reply, event);
    else if (event.type === "assistant" || event.type === "restart" || event.type === "run-end") this.reply = [];
    else if (event.type === "phase") this.phase = [event];
    else if (event.type === "tool-result" || event.type === "tool-blocked") this.outputs.delete(event.callId);
    else if (event.type === "tool-output") {
      const output = this.outputs.get(event.callId) ?? [];
      appendJoined(output, event);
      this.outputs.set(event.callId, output);
    }
  }
}
