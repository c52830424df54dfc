import { commands as editorCommands } from "vscode";
import { SleepyError } from "#kernel/api";
import {
  type CommandInput,
  type CommandMatch,
  type CommandResult,
  COMMANDS,
  type Commands,
} from "#kernel/contracts/commands";
import { EDITOR_ACTIONS } from "#kernel/contracts/editor";
import type { Intent, Session } from "#kernel/contracts/sessions";
import type { Chat } from "./chat.ts";
import { NO_DIALOGS, pickValue, withDialogs } from "./dialogs.ts";
import type { EditorWindow } from "./editor-window.ts";
import { openFile } from "./editors.ts";
import { editorId } from "./ids.ts";

type Start = (commands: Commands, input: Omit<CommandInput, "args" | "options">) => Promise<CommandResult | undefined>;

/** Runs a command with native dialogs and acts on its result. Its text is shown under `title`, if there is one. */
async function perform(chat: Chat, title: string | undefined, start: Start): Promise<CommandResult | undefined> {
  const { workspace, session, conversations, page } = chat;
  const commands = await workspace.get(COMMANDS);
  const result = await withDialogs((dialogs, signal) =>
    start(commands, { workspace, dialogs, signal, session: async () => session }),
  );
  if (!result) return undefined;
  const next = result.switchTo?.thread;
  if (next) chat.show(await (next.events.length ? conversations.get(next.id) : conversations.create()));
  if (result.open) await openFile(workspace.root, result.open);
  else if (title && result.text) page.deliver({ type: "output", title, text: result.text });
  if ((title && result.text && !result.open) || result.intent || next) await page.reveal();
  chat.folder.eachChat((each) => each.refresh());
  if (result.intent) void chat.send(result.intent);
  return result;
}

/** Sends what the user typed, unless it is a slash command. */
export async function submit(chat: Chat, intent: Intent): Promise<void> {
  if ((intent.kind !== "prompt" && intent.kind !== "steer") || !intent.text.startsWith("/")) return chat.send(intent);
  const { text, attachments = [], omit } = intent;
  const action = (await chat.workspace.contributions(EDITOR_ACTIONS)).find(({ data }) => `/${data.slash}` === text);
  const giveBack = (): void => chat.page.post({ type: "compose", input: { text: "", attachments } });
  if (action) {
    await editorCommands.executeCommand(editorId(action.name));
    return giveBack();
  }
  try {
    const result = await perform(chat, text, async (commands, input) => {
      const done = await commands.runSlash(text, input);
      if (done?.intent?.kind !== "prompt") return done;
      // A command that expands to a prompt takes along what was attached.
      return {
        ...done,
        intent: { omit, ...done.intent, attachments: [...attachments, ...(done.intent.attachments ?? [])] },
      };
    });
    if (!result) await chat.send(intent);
    else if (result.intent?.kind !== "prompt") giveBack();
  } catch (error) {
    chat.fail(error, intent);
  }
}

async function findCommand(commands: Commands, words: string[]): Promise<CommandMatch | undefined> {
  for (const surface of ["palette", "slash"] as const) {
    const isThere = (await commands.list(surface)).some(({ name }) => `${words.join(" ")} `.startsWith(`${name} `));
    if (isThere) return commands.match(words, surface);
  }
  return undefined;
}

/** Asks for the arguments that the command needs, then runs it. */
function startOf(words: string[]): Start {
  return async (commands, input) => {
    const match = await findCommand(commands, words);
    if (!match) {
      throw new SleepyError({
        code: "usage.unknown-command",
        problem: `"${words.join(" ")}" is not available in the editor.`,
        next: `Run "sleepycode ${words.join(" ")}" in a terminal.`,
      });
    }
    const required = (match.command.data.arguments ?? []).filter((parameter) => parameter.required);
    for (const { name } of required.slice(match.rest.length)) {
      const value = await input.dialogs.input(`${match.command.name}: ${name}`);
      if (!value) return undefined;
      match.rest.push(value);
    }
    return commands.run(match, input);
  };
}

/** Runs a command from the palette or a button. */
export function runCommand(chat: Chat, words: string[], { quiet = false } = {}): Promise<CommandResult | undefined> {
  return perform(chat, quiet ? undefined : `/${words.join(" ")}`, startOf(words));
}

/** As `runCommand`, but also when a plugin that the chat needs is off. The command may be the one that turns it on. */
export async function runInWindow(
  editorWindow: EditorWindow,
  words: string[],
  options: { quiet?: boolean } = {},
): Promise<CommandResult | undefined> {
  const workspace = await editorWindow.workspace();
  const chat = await editorWindow.chat().catch(() => undefined);
  if (chat) return runCommand(chat, words, options);
  const commands = await workspace.get(COMMANDS);
  return withDialogs(async (dialogs, signal) => {
    const session = async (): Promise<Session> => (await editorWindow.chat()).session;
    const done = await startOf(words)(commands, { workspace, dialogs, signal, session });
    if (done?.text && !options.quiet) dialogs.inform(done.text);
    return done;
  });
}

/** What a command that only reports has to say. Undefined if its plugin is off. */
export async function readCommand({ workspace, session }: Chat, words: string[]): Promise<CommandResult | undefined> {
  const commands = await workspace.find(COMMANDS);
  const match = commands && (await findCommand(commands, words));
  const signal = new AbortController().signal;
  return match && commands.run(match, { workspace, dialogs: NO_DIALOGS, signal, session: async () => session });
}

/** The palette is fixed when the extension is built, so what users' plugins add is listed here. */
export async function pickCommand(chat: Chat): Promise<void> {
  const commands = await chat.workspace.get(COMMANDS);
  const all = [...(await commands.list("palette")), ...(await commands.list("slash"))];
  const choices = [...new Map(all.map(({ name, data }) => [name, data])).values()].map(
    ({ name, title, description }) => ({
      value: name,
      label: `/${name}`,
      description: title ?? description,
    }),
  );
  const name = await pickValue("Run a SleepyCode command", choices);
  if (name) await runCommand(chat, name.split(" "));
}
