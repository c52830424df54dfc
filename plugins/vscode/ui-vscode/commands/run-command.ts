// Runs the commands that the user types or clicks in a chat.
import { commands as editorCommands } from "vscode";
import { commandText, findCommand, SleepyError, surfacesOf } from "#kernel/api";
import { type CommandResult, COMMANDS, type Commands } from "#kernel/contracts/commands";
import { EDITOR_ACTIONS } from "#kernel/contracts/editor";
import type { Workspace } from "#kernel/contracts/kernel";
import type { Intent } from "#kernel/contracts/sessions";
import { type Chat, ISOLATE } from "../chat/chat.ts";
import { editorId } from "../ids.ts";
import { pickValue, withDialogs } from "../window/dialogs.ts";
import { openFile } from "../window/editors.ts";
import type { CommandCall } from "#kernel/contracts/call-command";

type Start = (commands: Commands, input: CommandCall) => Promise<CommandResult | undefined>;

/** Runs the editor action that replaces this slash command, and returns false if there is none. */
export async function runEditorSlash(workspace: Workspace, line: string): Promise<boolean> {
  const action = (await workspace.contributions(EDITOR_ACTIONS)).find(
    ({ data }) => data.slash && `/${data.slash}` === line,
  );
  if (action) await editorCommands.executeCommand(editorId(action.name));
  return action !== undefined;
}

/** As `runEditorSlash`, for a line from the chat's page, where pickers open by the composer. */
async function runPageSlash({ workspace, page }: Chat, line: string): Promise<boolean> {
  const picker = (["model", "agent"] as const).find((name) => line === `/${name}`);
  if (!picker) return runEditorSlash(workspace, line);
  page.post({ type: "openPicker", picker });
  return true;
}

/** Runs a command with native dialogs and acts on its result. Its text is shown under `title`, if there is one. */
async function runAndShow(
  chat: Chat,
  title: string | undefined,
  start: Start,
  workspace = chat.workspace,
): Promise<CommandResult | undefined> {
  const { session, conversations, page } = chat;
  const askedAt = Date.now();
  const typed = (): string => chat.folder.drafts.of(chat.draftOwner).text;
  const typedBefore = typed();
  const commands = await workspace.get(COMMANDS);
  const result = await withDialogs((dialogs, signal) =>
    start(commands, { workspace, dialogs, signal, changesFolder: true, session: async () => session }),
  );
  if (!result) return undefined;
  const next = result.switchTo?.thread;
  const newIn = result.startIn ?? (next?.events.length === 0 && { folder: next.header.workspace });
  if (newIn) {
    const created = await conversations.create(newIn);
    // What the user typed while a checkout was being made is meant for that checkout.
    chat.show(created, result.startIn && typed() !== typedBefore ? chat.takeDraft() : undefined);
  } else if (next) chat.show(await conversations.get(next.id));
  const { text = "", actions = [], open, parts, format } = result;
  if (open) await openFile(workspace.root, open);
  // An opened file needs no message, unless there is more to do.
  const hasOutput = title && (actions.length || (text && !open));
  // The user may have gone to another thread while the command ran. A thread without messages cannot be shown again.
  const isLeft = !next && !newIn && session.thread.events.length > 0 && session.thread.id !== chat.session.thread.id;
  if (hasOutput) chat.showOutput({ title, text, parts, format, actions }, isLeft ? session : chat.session);
  if ((hasOutput && !open && !isLeft) || result.intent || next || newIn) await page.reveal(askedAt);
  chat.folder.refreshChats();
  if (result.intent) void chat.send(result.intent);
  return result;
}

/** As `runAndShow`. A checkout takes a while to make, so the chat's messages wait for it. */
const perform: typeof runAndShow = async (chat, title, ...rest) => {
  const running = runAndShow(chat, title, ...rest);
  if (title?.split(/\s+/).join(" ") !== `/${commandText(ISOLATE)}`) return running;
  const moving = (chat.moving = running.then(
    (result) => Boolean(result?.startIn),
    () => false,
  ));
  return running.finally(() => {
    if (chat.moving === moving) chat.moving = undefined;
  });
};

/** Sends what the user typed, unless it is a slash command. */
export async function submit(chat: Chat, intent: Intent): Promise<void> {
  if (chat.moving && (intent.kind === "prompt" || intent.kind === "steer" || intent.kind === "answer")) {
    const { text, attachments, fixedText } = intent;
    if (!(await chat.moving)) return chat.page.deliver({ type: "compose", input: { text, attachments, fixedText } });
    // The question belongs to the thread that the chat has left.
    if (intent.kind === "answer") return submit(chat, { kind: "prompt", text, attachments, fixedText });
  }
  if ((intent.kind !== "prompt" && intent.kind !== "steer") || !intent.text.startsWith("/")) return chat.send(intent);
  const { text, attachments = [], fixedText, omit } = intent;
  const restoreAttachments = (): void => chat.page.post({ type: "compose", input: { text: "", attachments } });
  if (await runPageSlash(chat, text)) return restoreAttachments();
  try {
    const result = await perform(chat, text, async (commands, input) => {
      const done = await commands.runSlash(text, input);
      if (done?.intent?.kind !== "prompt") return done;
      // A command that expands to a prompt keeps the attachments.
      return {
        ...done,
        intent: { omit, fixedText, ...done.intent, attachments: [...attachments, ...(done.intent.attachments ?? [])] },
      };
    });
    // It is not a command but text, such as a path.
    if (!result) await chat.send(chat.session.state().question ? { ...intent, kind: "answer" } : intent);
    else if (result.intent?.kind !== "prompt") restoreAttachments();
  } catch (error) {
    chat.fail(error, intent);
  }
}

/** Asks for the arguments that the command needs, then runs it. Only a command of the chat or the palette can run. */
export function startOf(words: string[]): Start {
  return async (commands, input) => {
    const match = await findCommand(commands, words, ["palette", "slash"]);
    if (!match) {
      const inTerminal = { label: "Run it in a terminal", command: words };
      throw new SleepyError({
        code: "usage.unknown-command",
        problem: `The command "${words.join(" ")}" is not available in VS Code.`,
        ...(surfacesOf(inTerminal, input.workspace).includes("cli")
          ? { actions: [inTerminal] }
          : { next: "Its plugin may be disabled. Check it in Settings, under Plugins." }),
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

/** Runs a command from the palette or a button. `inWindow` runs it in the window's folder, wherever the thread works. */
export function runCommand(
  chat: Chat,
  words: string[],
  { quiet = false, inWindow = false } = {},
): Promise<CommandResult | undefined> {
  const { workspace } = inWindow ? chat.folder : chat;
  return perform(chat, quiet ? undefined : `/${commandText(words)}`, startOf(words), workspace);
}

/** Runs a button's command as if the user had typed it. */
export async function runAction(chat: Chat, words: string[]): Promise<void> {
  if (!(await runPageSlash(chat, `/${commandText(words)}`))) await runCommand(chat, words);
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
