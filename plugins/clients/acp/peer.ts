import type { AgentContext, ClientCapabilities, SessionUpdate } from "@agentclientprotocol/sdk";

/** The client, as one session speaks to it. */
export class Peer {
  constructor(
    readonly client: AgentContext,
    readonly can: ClientCapabilities,
    readonly sessionId: string,
  ) {}

  update(update: SessionUpdate): void {
    // It fails only when the client has gone, which ends the server.
    this.client.notify("session/update", { sessionId: this.sessionId, update }).catch(() => {});
  }

  say(text: string): void {
    this.update({ sessionUpdate: "agent_message_chunk", content: { type: "text", text } });
  }

  notice(severity: "info" | "warning" | "error", text: string): void {
    if (this.can.session?.notices) this.update({ sessionUpdate: "notice", severity, title: text });
    else this.say(`\n\n${text.replace(/^/gm, "> ")}\n\n`);
  }
}

/** Plain text that Markdown leaves as it is. */
export function fenced(text: string): string {
  const longest = (text.match(/`{3,}/g) ?? []).reduce((most, run) => Math.max(most, run.length), 2);
  const fence = "`".repeat(longest + 1);
  return `${fence}\n${text.replace(/\n$/, "")}\n${fence}\n`;
}
