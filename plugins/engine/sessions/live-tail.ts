import type { LiveEvent, ThreadEvent } from "#kernel/contracts/events";

const MAX_OUTPUT_CHARACTERS = 20_000;

/** What has streamed and is not in the log yet, for a client that joins in the middle of a run. */
export class LiveTail {
  private phase: LiveEvent[] = [];
  private reply: Extract<LiveEvent, { type: "text-delta" | "reasoning-delta" }>[] = [];
  private readonly outputs = new Map<string, string>();

  get events(): LiveEvent[] {
    const outputs = [...this.outputs].map(([callId, text]): LiveEvent => ({ type: "tool-output", callId, text }));
    return [...this.phase, ...this.reply.map((piece) => ({ ...piece })), ...outputs];
  }

  add(event: ThreadEvent | LiveEvent): void {
    if (event.type === "text-delta" || event.type === "reasoning-delta") {
      const last = this.reply.at(-1);
      if (last?.type === event.type) last.text += event.text;
      else this.reply.push({ ...event });
    } else if (event.type === "assistant" || event.type === "restart") this.reply = [];
    else if (event.type === "phase") this.phase = event.text ? [event] : [];
    else if (event.type === "tool-result" || event.type === "tool-blocked") this.outputs.delete(event.callId);
    else if (event.type === "tool-output")
      this.outputs.set(
        event.callId,
        ((this.outputs.get(event.callId) ?? "") + event.text).slice(-MAX_OUTPUT_CHARACTERS),
      );
    else if (event.type === "run-end") this.clear();
  }

  clear(): void {
    [this.phase, this.reply] = [[], []];
    this.outputs.clear();
  }
}
