import { distance } from "fastest-levenshtein";
import { fold } from "#kernel/api";
import { type CommandInput, type CommandResult, COMMANDS, type Commands } from "#kernel/contracts/commands";
import type { Session } from "#kernel/contracts/sessions";
import { TerminalDialogs } from "./dialogs.ts";
import { hasFlag, usageError } from "./flags.ts";
import { existingSession, type Invocation, namesThread, openInvocation, sessionForTask } from "./invocation.ts";
import { runOnce } from "./one-shot.ts";
import { INTERRUPTED } from "./status.ts";
import { jsonLine, plain } from "./text.ts";

type Input = Omit<CommandInput, "args" | "options">;

/** Undefined when the words name no command, and so are a prompt. */
export async function runSubcommand(first: Invocation): Promise<number | undefined> {
  let call = first;
  let commands = await call.workspace.find(COMMANDS);
  let match = await commands?.match(call.line.words, "cli");
  // A command's own option wins over a global flag of the same name.
  const reserved = match?.command.data.options?.map(({ name }) => name).filter((name) => hasFlag(call.line, name));
  if (match && reserved?.length) {
    const name = match.command.name.split(" ");
    await call.workspace.dispose();
    call = await openInvocation(call.host, call.argv, call, reserved);
    commands = await call.workspace.get(COMMANDS);
    const { words } = call.line;
    const at = words.indexOf(first.line.words[0] ?? "");
    match = await commands.match([...name, ...words.toSpliced(at, name.length)], "cli");
  }
  if (!commands) return undefined;
  if (!match) return refuseNearMiss(call, commands);
  const found = { commands, match };
  return perform(
    call,
    () => existingSession(call),
    (input) => found.commands.run(found.match, input),
  );
}

/** A slash command given as the prompt, such as a prompt command in a script. */
export async function runSlashCommand(call: Invocation, text: string): Promise<number | undefined> {
  const commands = await call.workspace.find(COMMANDS);
  return (
    commands &&
    perform(
      call,
      () => sessionForTask(call),
      (input) => commands.runSlash(text, input),
    )
  );
}

async function perform(
  call: Invocation,
  findSession: () => Promise<Session | undefined>,
  run: (input: Input) => Promise<CommandResult | undefined>,
): Promise<number | undefined> {
  const { workspace, signal, out, err } = call;
  let opened: Promise<Session | undefined> | undefined;
  const session = (): Promise<Session | undefined> => (opened ??= findSession());
  const dialogs = new TerminalDialogs(call, hasFlag(call.line, "auto-approve"));
  const result = await run({ workspace, signal, session, dialogs }).finally(() => dialogs.close());
  if (!result) return undefined;
  if (signal.aborted) return result.exitCode ?? INTERRUPTED;
  const text = result.text ? [plain(result.text).replace(/\n$/, "")] : [];
  if (result.intent) {
    err.lines(text);
    // A new prompt gets a new thread, as any other one-shot does; a decision belongs to the thread that waits for it.
    const existing = result.intent.kind === "prompt" && !opened ? undefined : await session();
    return runOnce(call, result.switchTo ?? existing ?? (await sessionForTask(call)), result.intent);
  }
  if (call.json) out.write(jsonLine(result.json ?? { text: result.text ?? "" }));
  else out.lines(text);
  return result.exitCode ?? 0;
}

/** A slip such as `plugns list` must not go to the model as a task, but `fix tests` must. */
async function refuseNearMiss(call: Invocation, commands: Commands): Promise<undefined> {
  const [typed = "", ...rest] = call.line.words.filter((word) => !word.startsWith("-"));
  const names = (await commands.list("cli")).map(({ name }) => name.split(" "));
  const close = names.filter(([first = ""]) => isSlip(fold(typed), fold(first)));
  const meant =
    close.find(([, verb]) => verb && verb === rest[0]) ??
    (rest.length < 2 && !namesThread(call) ? close[0]?.slice(0, 1) : undefined);
  if (!meant) return undefined;
  throw usageError(
    "unknown-command",
    `Unknown command "${typed}". Did you mean "${meant.join(" ")}"?`,
    `To send it as a prompt, run: sleepycode -- ${call.line.words.join(" ")}`,
  );
}

function isSlip(typed: string, name: string): boolean {
  const letters = (word: string): string => word.split("").sort().join("");
  const allowed = name.length > 5 || letters(typed) === letters(name) ? 2 : 1;
  return typed.length > 3 && distance(typed, name) <= allowed;
}
