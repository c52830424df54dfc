import { AGENT_FILES, AGENTS } from "#kernel/contracts/agents";
import type { CommandInput, CommandResult } from "#kernel/contracts/commands";
import type { Session } from "#kernel/contracts/sessions";
import { openChat } from "./session.ts";

export const fromWhen = (session: Session): string =>
  session.state().running
    ? " Stricter rules apply from the next tool call. Other changes apply from your next message."
    : "";

export async function chooseAgent(input: CommandInput): Promise<CommandResult> {
  const { workspace, dialogs, args } = input;
  const session = await openChat(input);
  const current = String(session.setting("agent"));
  const agents = (await workspace.contributions(AGENT_FILES)).filter(({ data }) => data.mode !== "subagent");
  const choices = agents.map(({ name, data }) => ({
    value: name,
    label: name,
    description: data.description,
  }));
  const typed = args[0] ?? (await dialogs.pick(`Agent (now ${current}):`, choices));
  if (!typed)
    return { text: `The agent is ${current}. Available agents: ${choices.map(({ value }) => value).join(", ")}.` };
  const { name } = await (await workspace.get(AGENTS)).get(typed);
  session.choose({ agent: name });
  return { text: `The agent is now ${name}.${fromWhen(session)}` };
}
