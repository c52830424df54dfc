import { actionsOf, codeOf, nearest } from "#kernel/api";
import { BACKGROUND } from "#kernel/contracts/background";
import { type CommandInput, type CommandMatch, type CommandResult, COMMANDS } from "#kernel/contracts/commands";
import { deliver, type Session } from "#kernel/contracts/sessions";
import { TerminalDialogs } from "./dialogs.ts";
import { hasFlag, looksLikeFlag, unknownFlag } from "./flags.ts";
import { existingSession, type Invocation, openInvocation, sessionForTask } from "./invocation.ts";
import { isSentence, refuseTypo } from "./typos.ts";
import { runOnce } from "./one-shot.ts";
import { warnOfUnreadInput, withPiped } from "./standard-input.ts";
import { INTERRUPTED } from "./status.ts";
import { jsonLine, plain } from "./text.ts";

const YES_FLAG = "auto-approve";

type Input = Omit<CommandInput, "args" | "options">;

/** Undefined when the words are not a command, and so are a prompt. */
export async function runSubcommand(first: Invocation): Promise<number | undefined> {
  const commands = await first.workspace.find(COMMANDS);
  const match = await commands?.match(first.line.words, "cli");
  if (!commands || !match) return commands && refuseTypo(first, commands);
  if (isSentence(match)) return undefined;
  refuseMistypedGlobal(first, match);
  // The command's own option wins over a global flag of that name, and -y is a yes, not a looser approval mode.
  const reserved = (match.command.data.options ?? [])
    .map(({ name }) => name)
    .filter((name) => hasFlag(first.line, name));
  if (!reserved.length && !hasFlag(first.line, YES_FLAG)) return runMatch(first, match);

  await first.workspace.dispose();
  const call = await openInvocation(first.host, first.argv, first, (flag) => {
    if (reserved.includes(flag.name)) return [];
    return [flag.name === YES_FLAG ? { ...flag, setting: undefined } : flag];
  });
  const name = first.line.words.slice(0, first.line.words.length - match.rest.length);
  const rest = name.reduce((words, word) => words.toSpliced(words.indexOf(word), 1), call.line.words);
  return runAgain(call, [...name, ...rest], runMatch);
}

/** A command belongs to its workspace, so it is looked up again in another one. */
async function runAgain(call: Invocation, words: string[], run: typeof runMatch): Promise<number | undefined> {
  const match = await (await call.workspace.get(COMMANDS)).match(words, "cli");
  return match && run(call, match);
}

async function runMatch(call: Invocation, match: CommandMatch): Promise<number | undefined> {
  if (!match.command.data.actsOnRun) return runInFolder(call, match);
  const target = await (await import("./target-run.ts")).callForRun(call, match, dialogsOf(call));
  if (!target) return INTERRUPTED;
  if (target.workspace === call.workspace) return runInFolder(target, match);
  // An error is printed with the first call's flags.
  call.actions.folder = target.workspace.root;
  return runAgain(target, [...match.command.name.split(" "), ...match.rest], runInFolder);
}

async function runInFolder(call: Invocation, match: CommandMatch): Promise<number | undefined> {
  const commands = await call.workspace.get(COMMANDS);
  const run = async (input: Input): Promise<CommandResult> => {
    const { actsOnRun } = match.command.data;
    const session = actsOnRun && actsOnRun !== "any" ? await input.session() : undefined;
    if (session) await (await import("./other-process.ts")).endOfMove(session, call.signal);
    const result = await commands.run(match, input);
    return session && !hasFlag(call.line, "detach") ? handedOver(call, result, session) : result;
  };
  return perform(call, () => existingSession(call), run);
}

/** If another process has the run, the command is done once its intent has taken effect there. */
async function handedOver(call: Invocation, result: CommandResult, session: Session): Promise<CommandResult> {
  const { intent, text } = result;
  if (!intent || (intent.kind !== "steer" && !session.thread.writtenBy())) return result;
  try {
    // The run may have just ended, and `steer` must return at once then too.
    if (intent.kind === "steer") await (await call.workspace.get(BACKGROUND)).send(session, intent);
    else await deliver(session, intent, undefined, true);
    const { tellOfLooserMode, tellOfWait } = await import("./other-process.ts");
    tellOfLooserMode(call, session, intent);
    if (intent.kind === "steer") tellOfWait(call, session);
    return { text, json: { thread: session.thread.id, text } };
  } catch (error) {
    if (codeOf(error) !== "thread.idle") throw error;
    // If the holder cannot be reached, the intent fails and explains why.
    return session.thread.writtenBy() ? { intent } : result;
  }
}

function dialogsOf({ err, line, attended, signal }: Invocation): TerminalDialogs {
  return new TerminalDialogs({
    output: err,
    answerYes: hasFlag(line, YES_FLAG),
    prompts: attended ? async () => (await import("./tui/temporary-screen.ts")).promptsOn(err, signal) : undefined,
  });
}

/** A slash command given as the prompt, such as a prompt command in a script. */
export async function runSlashCommand(call: Invocation, text: string, piped?: string): Promise<number | undefined> {
  const commands = await call.workspace.find(COMMANDS);
  return (
    commands &&
    perform(
      call,
      () => sessionForTask(call),
      async (input) => {
        const result = await commands.runSlash(text, input);
        if (result?.intent?.kind === "prompt") {
          if (piped === undefined) warnOfUnreadInput(call);
          return { ...result, intent: withPiped(result.intent, piped) };
        }
        if (result && piped)
          call.err.lines([call.err.paint("yellow", "warning: This command does not use standard input.")]);
        return result;
      },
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
  const dialogs = dialogsOf(call);
  const result = await run({ workspace, namesFolder: hasFlag(call.line, "dir"), signal, session, dialogs }).finally(
    () => dialogs.clearProgress(),
  );
  if (!result) return undefined;
  if (signal.aborted) return result.exitCode ?? INTERRUPTED;
  if (result.attach && result.switchTo) return (await import("./attach.ts")).attach(call, result.switchTo);
  const actions = actionsOf(result);
  const isPaged = result.format === "diff" && out.isTerminal && !call.json;
  if (result.text && isPaged) await (await import("./tui/temporary-screen.ts")).pageDiff(out, result.text);
  const text = [
    ...(result.text && !isPaged ? [plain(result.text).replace(/\n$/, "")] : []),
    ...call.actions.show(actions),
  ];
  if (result.intent) {
    err.lines(text);
    // A new prompt gets a new thread, as any other one-shot does; a decision belongs to the thread that waits for it.
    const existing = result.intent.kind === "prompt" && !opened ? undefined : await session();
    return runOnce(call, result.switchTo ?? existing ?? (await sessionForTask(call)), result.intent);
  }
  if (hasFlag(call.line, "detach"))
    err.lines([err.paint("yellow", "warning: --detach has no effect on this command.")]);
  if (call.json) out.write(jsonLine(result.json ?? { text: result.text ?? "", ...(actions.length && { actions }) }));
  else out.lines(text);
  return result.exitCode ?? 0;
}

/** A command's parser knows only its own options, so it could not suggest a global flag. */
function refuseMistypedGlobal({ flags }: Invocation, { command: { data }, rest }: CommandMatch): void {
  if (data.arguments?.some((argument) => argument.rest) || rest.includes("--")) return;
  const own = (data.options ?? []).map(({ name }) => name);
  for (const word of rest.filter((each) => each.startsWith("--") && looksLikeFlag(each))) {
    const meant = nearest(word.replace(/=.*/s, ""), [...flags.map(({ name }) => name), ...own]);
    if (meant && !own.includes(meant)) throw unknownFlag(word, flags);
  }
}
