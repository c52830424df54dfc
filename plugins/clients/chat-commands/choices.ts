import { columns, didYouMean, fold, SleepyError } from "#kernel/api";
import { AGENT_FILES, AGENTS } from "#kernel/contracts/agents";
import type { Choice, CommandInput, CommandResult } from "#kernel/contracts/commands";
import type { Session } from "#kernel/contracts/sessions";
import { openChat } from "./session.ts";

const MODES: Choice[] = [
  { value: "ask", label: "ask", description: "Ask before edits and commands" },
  { value: "auto-edits", label: "auto-edits", description: "Ask before commands" },
  { value: "open", label: "open", description: "Do not ask" },
];
const RULE_SETTINGS = ["permissions", "trustedCommands", "commandDenylist"];

const fromWhen = (session: Session): string =>
  session.state().running
    ? " Stricter rules apply from the next tool call. Other changes apply from your next message."
    : "";

export async function chooseAgent(input: CommandInput): Promise<CommandResult> {
  const { workspace, dialogs, args } = input;
  const session = await openChat(input);
  const current = String(session.setting("agent"));
  const choices = (await workspace.contributions(AGENT_FILES)).map(({ name, data }) => ({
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

export async function choosePermissions(input: CommandInput): Promise<CommandResult> {
  const { workspace, dialogs, args } = input;
  const rules = RULE_SETTINGS.filter((key) => key in workspace.settings.schemas);
  const session = await openChat(input);
  const current = String(session.setting("approvalMode"));
  if (!args.length) dialogs.inform(columns(rules.map((key) => [key, JSON.stringify(session.setting(key) ?? [])])));
  const typed = args[0] ?? (await dialogs.pick(`Approval mode (now ${current}):`, MODES));
  if (!typed) return { text: `The approval mode is ${current}.` };
  const names = MODES.map(({ value }) => value);
  const mode = names.find((name) => fold(name) === fold(typed));
  if (!mode)
    throw new SleepyError({
      code: "usage.unknown-mode",
      problem: `There is no mode "${typed}".${didYouMean(typed, names)}`,
      next: `Choose from: ${names.join(", ")}.`,
    });
  session.choose({ approvalMode: mode });
  return { text: `The approval mode of this chat is now ${mode}.${fromWhen(session)}` };
}
