import type { AgentContext, ClientCapabilities, SessionUpdate } from "@agentclientprotocol/sdk";
import type { Scope } from "#kernel/contracts/kernel";
import type { Action } from "#kernel/contracts/problems";
import { actionLines } from "./actions.ts";

/** The client, as one session speaks to it. */
export class Peer {
  constructor(
    readonly client: AgentContext,
    readonly can: ClientCapabilities,
    readonly sessionId: string,
    readonly scope: Scope,
  ) {}

  update(update: SessionUpdate): void {
    // It fails only when the client has gone, which ends the server.
    this.client.notify("session/update", { sessionId: this.sessionId, update }).catch(() => {});
  }

  say(text: string): void {
    this.update({ sessionUpdate: "agent_message_chunk", content: { type: "text", text } });
  }

  notice(severity: "info" | "warning" | "error", text: string, actions: Action[] = []): void {
    const lines = actionLines(actions, this.scope);
    if (this.can.session?.notices)
      this.update({ sessionUpdate: "notice", severity, title: text, description: lines.join("\n") || undefined });
    else this.say(`\n\n${[text, ...lines].join("\n\n").replace(/^/gm, "> ")}\n\n`);
  }
}

/** Plain text that Markdown leaves as it is. */
export function fenced(text: string): string {
  const longest = (text.match(/`{3,}/g) ?? []).reduce((most, run) => Math.max(most, run.length), 2);
  const fence = "`".repeat(longest + 1);
  return `${fence}\n${text.replace(/\n$/, "")}\n${fence}\n`;
}
