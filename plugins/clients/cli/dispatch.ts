import { actionsOf, recordOf } from "#kernel/api";
import { ACP_SERVER } from "#kernel/contracts/front-ends";
import type { UserInput } from "#kernel/contracts/events";
import type { Host } from "#kernel/contracts/kernel";
import { ShellActions } from "./actions.ts";
import { hasFlag, looksLikeFlag, unknownFlag, usageError } from "./flags.ts";
import { watchInterrupts } from "./interrupts.ts";
import { type Invocation, namesThread, openInvocation, sessionForTask, type Streams } from "./invocation.ts";
import { runOnce } from "./one-shot.ts";
import { Output } from "./output.ts";
import { readStandardInput, warnOfUnreadInput, withPiped } from "./standard-input.ts";
import { errorLines, INTERRUPTED, statusOfError } from "./status.ts";
import { jsonLine } from "./text.ts";

export async function runTerminal(host: Host, argv: string[]): Promise<number> {
  const { signal, stop } = watchInterrupts();
  const [out, err] = [new Output("stdout", host.env), new Output("stderr", host.env)];
  const json = argv.find((word) => word === "--json" || word === "--") === "--json";
  const streams: Streams = { out, err, json, signal };
  let call: Invocation | undefined;
  try {
    call = await openInvocation(host, argv, streams);
    return await dispatch(call);
  } catch (thrown) {
    if (signal.aborted) return INTERRUPTED;
    const error = recordOf(thrown);
    const actions = actionsOf(error);
    if (json) out.write(jsonLine({ type: "error", error: actions.length ? { ...error, actions } : error }));
    err.lines(errorLines(error, err.paint, (call?.actions ?? new ShellActions(host)).show));
    return statusOfError(error);
  } finally {
    await Promise.all([out.flush(), err.flush()]);
    stop();
  }
}

async function dispatch(call: Invocation): Promise<number> {
  const { line, host, out } = call;
  if (hasFlag(line, "version")) {
    out.write(call.json ? jsonLine({ version: host.version }) : `${host.version}\n`);
    return 0;
  }
  if (hasFlag(line, "help") || (line.words[0] === "help" && line.words.length <= 3 && !namesThread(call)))
    return (await import("./help.ts")).showHelp(call);
  if (hasFlag(line, "init-settings")) return (await import("./init-settings.ts")).initSettings(call);
  // A client signs the user in by adding "login" to the command line that starts the server.
  if (hasFlag(line, "server") && line.words[0] !== "login") return serve(call);

  // A command's name has no space in it, so a quoted sentence loads nothing of the commands.
  if (/^\w[\w:.-]*$/.test(line.words[0] ?? "")) {
    const status = await (await import("./subcommand.ts")).runSubcommand(call);
    if (status !== undefined) return status;
  }
  const prompt = await readPrompt(call);
  if (prompt?.text.startsWith("/") && line.words[0] !== "--") {
    const status = await (await import("./subcommand.ts")).runSlashCommand(call, prompt.text, prompt.piped);
    if (status !== undefined) return status;
  }
  if (prompt) {
    if (prompt.piped === undefined) warnOfUnreadInput(call);
    return runTask(call, withPiped({ text: prompt.text }, prompt.piped));
  }

  const canConverse = call.attended && out.isTerminal && !call.json && !hasFlag(line, "detach");
  if (namesThread(call)) {
    const session = await sessionForTask(call);
    if (session.thread.writtenBy() && !hasFlag(line, "detach"))
      return (await import("./attach.ts")).attach(call, session);
    const { resumable, approval, owner } = session.state();
    // An owner's run is unattended and would only pause again, so the REPL asks for its approval.
    if ((resumable && !(approval && owner)) || !canConverse) return runOnce(call, session, { kind: "resume" });
  }
  if (canConverse) return (await import("./repl/repl.ts")).runRepl(call);
  if (hasFlag(line, "detach"))
    throw usageError(
      "no-prompt",
      "--detach needs a prompt, or a thread to continue.",
      'Run sleepycode --detach "your task".',
    );
  throw usageError(
    "no-prompt",
    "No prompt was passed, and there is no terminal to ask for one.",
    'Run sleepycode "your task", or pipe the task into: sleepycode -',
  );
}

async function serve({ host, workspace, line, flags, signal }: Invocation): Promise<number> {
  const [word] = line.words;
  if (word && looksLikeFlag(word)) throw unknownFlag(word, flags);
  if (word) throw usageError("server-prompt", "--server does not take a prompt or command. The client sends those.");
  await (await host.get(ACP_SERVER)).serve({ folder: workspace.root, flags: workspace.flags, signal });
  return signal.aborted ? INTERRUPTED : 0;
}

async function runTask(call: Invocation, input: UserInput): Promise<number> {
  const [session, intent] = [await sessionForTask(call), { kind: "prompt" as const, ...input }];
  return runOnce(call, session, intent).catch(async (error: unknown) => {
    const { code, command, problem } = recordOf(error);
    const offers = code === "config.no-model" && command === "login" && call.attended && !call.json;
    const status = offers
      ? await (await import("./first-run.ts")).connectAndRun(call, session, intent, problem)
      : undefined;
    if (status === undefined) throw error;
    return status;
  });
}

async function readPrompt({
  line: { words },
  flags,
  signal,
}: Invocation): Promise<{ text: string; piped?: string } | undefined> {
  const end = words.includes("--") ? words.indexOf("--") : words.length;
  const unknown = words.slice(0, end).find(looksLikeFlag);
  if (unknown) throw unknownFlag(unknown, flags);
  const parts = words.toSpliced(end, 1);
  if (!parts.length) return undefined;
  const piped = parts.at(-1) === "-" ? await readStandardInput(signal) : undefined;
  const text = (piped === undefined ? parts : parts.slice(0, -1)).join(" ").trim();
  if (!text && !piped?.trim()) throw usageError("empty-prompt", "The prompt is empty.", "Describe what you want done.");
  return { text, piped };
}
