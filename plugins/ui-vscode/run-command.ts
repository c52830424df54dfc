import { SleepyError } from "#kernel/api";
import {
  type CommandInput,
  type CommandMatch,
  type CommandResult,
  COMMANDS,
  type Commands,
} from "#kernel/contracts/commands";
import type { Intent } from "#kernel/contracts/sessions";
import type { Chat } from "./chat.ts";
import { NativeDialogs, pickValue } from "./dialogs.ts";

type Start = (commands: Commands, input: Omit<CommandInput, "args" | "options">) => Promise<CommandResult | undefined>;

/** Runs a command with native dialogs and shows its result. False when `start` found none to run. */
async function perform(chat: Chat, title: string, start: Start): Promise<boolean> {
  const { workspace, session, conversations, view } = chat;
  const dialogs = new NativeDialogs();
  const input = { workspace, dialogs, signal: dialogs.cancel.signal, session: async () => session };
  const result = await start(await workspace.get(COMMANDS), input).finally(() => dialogs.dispose());
  if (!result) return false;
  const next = result.switchTo?.thread;
  if (next) chat.show(await (next.events.length ? conversations.get(next.id) : conversations.create()));
  if (result.text) view.deliver({ type: "output", title, text: result.text });
  if (result.text || result.intent || next) await view.reveal();
  await chat.refresh();
  if (result.intent) void chat.send(result.intent);
  return true;
}

/** Sends what the user typed, unless it is a slash command. */
export async function submit(chat: Chat, intent: Intent): Promise<void> {
  if ((intent.kind === "prompt" || intent.kind === "steer") && intent.text.startsWith("/")) {
    try {
      if (await perform(chat, intent.text, (commands, input) => commands.runSlash(intent.text, input))) return;
    } catch (error) {
      return chat.fail(error, intent);
    }
  }
  await chat.send(intent);
}

async function findCommand(commands: Commands, words: string[]): Promise<CommandMatch> {
  for (const surface of ["palette", "slash"] as const) {
    const named = (await commands.list(surface)).filter(({ name }) => `${words.join(" ")} `.startsWith(`${name} `));
    const match = named.length ? await commands.match(words, surface) : undefined;
    if (match) return match;
  }
  throw new SleepyError({
    code: "usage.unknown-command",
    problem: `"${words.join(" ")}" is not available in the editor.`,
    next: `Run "sleepycode ${words.join(" ")}" in a terminal.`,
  });
}

/** Runs a command from the palette or a button, asking for the arguments that it needs. */
export async function runCommand(chat: Chat, line: string): Promise<void> {
  const words = line.replace(/^(sleepycode |\/)/, "").split(" ");
  await perform(chat, `/${words.join(" ")}`, async (commands, input) => {
    const match = await findCommand(commands, words);
    const required = (match.command.data.arguments ?? []).filter((parameter) => parameter.required);
    for (const { name } of required.slice(match.rest.length)) {
      const value = await input.dialogs.input(`${match.command.name}: ${name}`);
      if (!value) return undefined;
      match.rest.push(value);
    }
    return commands.run(match, input);
  });
}

/** The palette is fixed when the extension is built, so the commands of users' plugins are listed here. */
export async function pickCommand(chat: Chat): Promise<void> {
  const commands = await chat.workspace.get(COMMANDS);
  const all = [...(await commands.list("palette")), ...(await commands.list("slash"))];
  const choices = [...new Map(all.map(({ name, data }) => [name, data])).values()].map(({ name, description }) => ({
    value: name,
    label: name,
    description,
  }));
  const name = await pickValue("Run a SleepyCode command", choices);
  if (name) await runCommand(chat, name);
}
