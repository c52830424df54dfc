import { relative } from "node:path";
import { matchesKey } from "@mariozechner/pi-tui";
import { actionsOf, chatLine, formatProblem, recordOf, spelledOut } from "#kernel/api";
import { BACKGROUND } from "#kernel/contracts/background";
import { CODE_INDEX } from "#kernel/contracts/code-index";
import { type CommandResult, COMMANDS } from "#kernel/contracts/commands";
import type { Attachment, UserInput } from "#kernel/contracts/events";
import { LIVE_RELOAD } from "#kernel/contracts/front-ends";
import type { Action, ErrorRecord, Problem } from "#kernel/contracts/problems";
import type { Intent, Session } from "#kernel/contracts/sessions";
import { SYNC_COMMAND, TEAM_PLUGINS } from "#kernel/contracts/team-plugins";
import { chatActions, ShellActions } from "../actions.ts";
import { TerminalDialogs } from "../dialogs.ts";
import { colouredDiff } from "../diff-text.ts";
import { FirstMode } from "../first-mode.ts";
import { wasClosed } from "../interrupts.ts";
import { existingSession, type Invocation, newSession } from "../invocation.ts";
import { leave } from "../other-process.ts";
import { page } from "../programs/pager.ts";
import { INTERRUPTED } from "../status.ts";
import { plain } from "../text.ts";
import { Prompts } from "../tui/prompts.ts";
import { Screen } from "../tui/screen.ts";
import { wrapWords } from "../wrap.ts";
import { Chat, type ChatOwner } from "./chat.ts";
import { asMessage, Composer, type ComposerOwner, type Message } from "./composer.ts";
import { Footer } from "./footer.ts";
import { History } from "./history.ts";
import { inboxLine } from "./inbox-line.ts";
import { KEYS } from "./keys.ts";
import { printError } from "./print-error.ts";
import { askBeforeQuit } from "./quit-question.ts";
import { ShellEscape } from "./shell-escape.ts";

/** The inbox is read after the prompt is on the screen. */
const INBOX_DELAY_MS = 100;

export async function runRepl(call: Invocation, given?: Session): Promise<number> {
  return converse(call, given ?? (await existingSession(call)) ?? (await newSession(call)));
}

async function converseIn({ folder, leave }: NonNullable<CommandResult["startIn"]>, from: Invocation): Promise<number> {
  const workspace = await from.host.openWorkspace(folder, { flags: from.workspace.flags });
  const call = { ...from, workspace, actions: new ShellActions(workspace, folder) };
  try {
    return await converse(call, await newSession(call));
  } finally {
    await workspace.dispose();
    await leave();
  }
}

async function converse(call: Invocation, session: Session): Promise<number> {
  await call.workspace.find(LIVE_RELOAD);
  await (await call.workspace.find(CODE_INDEX))?.keepFresh();
  call.out.lines([
    `${call.out.paint("bold", `SleepyCode ${call.host.version}`)} ${call.out.paint("dim", `in ${spelledOut(call.workspace.root)}`)}`,
    ...wrapWords(
      call.out.paint(
        "dim",
        "Describe your task. @ attaches a file, / lists the commands, and /keys lists the shortcuts.",
      ),
      call.out.stream.columns || 80,
    ),
  ]);
  const repl = new Repl(call, session);
  const status = await repl.run();
  return repl.startIn ? converseIn(repl.startIn, call) : status;
}

class Repl implements ComposerOwner, ChatOwner {
  /** Set when it has ended so that another can start in that folder. */
  startIn: CommandResult["startIn"];
  private readonly screen: Screen;
  private readonly composer: Composer;
  private readonly footer: Footer;
  private readonly history: History;
  private readonly shell: ShellEscape;
  private readonly leaving = new AbortController();
  private readonly reported = new Set<string>();
  /** What was sent while a command ran or a question was open. */
  private readonly waiting = new Set<{ text: string }>();
  /** Withdraws the offer to run the command that fixes an error. */
  private offer: AbortController | undefined;
  private chat: Chat;
  /** Commands and the start-up questions take turns, and Escape or Ctrl-C ends the one under way. */
  private work: Promise<void> = Promise.resolve();
  private working: AbortController | undefined;
  /** Withdraws the first run's question, and settles when its outcome is stored. */
  private endFirstQuestion: (() => Promise<void>) | undefined;
  private progress = "";
  /** The welcome asks for the mode last, so that two questions are never open together. */
  private isWelcoming = true;
  private isAskingToQuit = false;
  /** Set while /detach waits, such as for a call to finish. */
  private isMoving = false;

  constructor(
    private readonly call: Invocation,
    session: Session,
  ) {
    this.screen = new Screen(call.out, () => this.interrupt());
    this.footer = new Footer(this.screen);
    this.history = new History(call.host.home, call.workspace);
    this.shell = new ShellEscape(this.screen, call.workspace);
    this.composer = new Composer(this.screen, call.workspace, this.history, this);
    this.chat = this.open(session);
  }

  get running(): boolean {
    return this.chat.state.running;
  }

  async run(): Promise<number> {
    const { signal, workspace } = this.call;
    const hide = this.screen.show(this.composer);
    const unwatch = workspace.onReload(() => this.inTurn(() => this.review()));
    this.inTurn((each) => this.welcome(each));
    const inboxTimer = setTimeout(() => void this.showInbox(), INBOX_DELAY_MS);
    if (!signal.aborted)
      await new Promise((resolve) =>
        [signal, this.leaving.signal].forEach((each) => each.addEventListener("abort", resolve)),
      );
    unwatch();
    clearTimeout(inboxTimer);
    this.leaving.abort();
    if (this.isMoving) await this.finishMove();
    this.working?.abort();
    // The session keeps the request in the log when its host closes.
    const keepsRun = wasClosed(signal) && this.chat.state.approval !== undefined;
    await Promise.all([this.chat.close({ keepsRun }), this.shell.ended, this.history.saving]);
    hide();
    if (!this.chat.session.state().running && this.chat.session.thread.writtenBy()) leave(this.call, this.chat.session);
    return signal.aborted ? INTERRUPTED : 0;
  }

  above(width: number): string[] {
    const queued = [...this.waiting].map(({ text }) =>
      this.call.out.paint("dim", `queued: ${plain(text).replace(/\s+/g, " ")}`),
    );
    return [
      ...this.chat.liveLines(width),
      ...this.shell.liveLines(),
      ...queued,
      ...(this.progress ? [this.progress] : []),
    ];
  }

  below(): string[] {
    return this.footer.lines(this.chat, this.composer.isShellCommand);
  }

  submit({ text, attachments, when }: Message): void {
    this.chat.modes.settle();
    this.whenFree(text, async (signal) => {
      await this.endFirstQuestion?.();
      if (text.startsWith("/") && (await this.runCommand(text, signal, attachments))) return;
      const callId = when === "now" ? this.chat.openQuestion?.callId : undefined;
      if (callId) return this.send({ kind: "answer", callId, text, attachments }, []);
      this.send({ kind: when === "now" && this.running ? "steer" : "prompt", text }, attachments);
    });
  }

  runAction(action: Action): void {
    this.inTurn((signal) => this.runCommand(chatLine(action, this.call.workspace), signal));
  }

  runInShell(command: string): void {
    this.whenFree(`!${command}`, (signal) => this.shell.run(command, signal));
  }

  handleShortcut(key: string): boolean {
    if (matchesKey(key, "shift+tab")) this.cycleMode();
    else if (matchesKey(key, "ctrl+o"))
      page(this.screen, this.chat.toolOutputLines()).catch((error: unknown) => this.report(error));
    // With no run, Ctrl-B moves the cursor.
    else if (matchesKey(key, "ctrl+b") && this.chat.runsHere)
      this.inTurn((signal) => this.runCommand("/background", signal));
    else return false;
    return true;
  }

  report(error: unknown): void {
    printError(this.screen, recordOf(error), chatActions(this.call.workspace));
  }

  stop(): void {
    if (this.working) this.working.abort();
    else void this.chat.stop();
  }

  /** During a run it asks first. To quit again is to answer no. */
  quit(): void {
    if (!this.chat.runsHere || this.isAskingToQuit) return this.leaving.abort();
    this.isAskingToQuit = true;
    this.working?.abort();
    this.inTurn(async (signal) => {
      const mayLeave = await this.offerBackground(signal).finally(() => (this.isAskingToQuit = false));
      if (mayLeave) this.leaving.abort();
    });
  }

  giveBack(messages: UserInput[]): void {
    this.composer.giveBack(messages.map(({ text }) => text).join("\n"));
    for (const message of messages) this.shell.takeBack(message);
    this.screen.requestRender();
  }

  refused(error: ErrorRecord, intent?: Intent): void {
    if (intent?.kind === "prompt" || intent?.kind === "steer") {
      // No command would fix these. A prompt command's own line is in the history.
      if (["run.not-sent", "hook.blocked"].includes(error.code) && !intent.from) {
        printError(this.screen, error, chatActions(this.call.workspace));
        return this.giveBack([intent]);
      }
      this.composer.remember(asMessage(intent.text));
      this.shell.takeBack(intent);
    }
    this.inTurn((signal) => this.explain(error, signal));
  }

  /** A message takes along its images, and the output of the user's commands since the last one. */
  private send(intent: Intent, images: Attachment[]): void {
    if (intent.kind !== "prompt" && intent.kind !== "steer") return void this.chat.send(intent);
    const attachments = [...this.shell.attachments.splice(0), ...images, ...(intent.attachments ?? [])];
    void this.chat.send(attachments.length ? { ...intent, attachments } : intent);
  }

  private cycleMode(): void {
    const mode = this.chat.modes.next();
    const when = this.running && !this.chat.modes.isPlanPending ? " A looser mode applies from your next message." : "";
    this.footer.describeMode(`${mode}.${when}`);
  }

  private async showInbox(): Promise<void> {
    // The /tasks command hits the same error, and reports it.
    const line = await inboxLine(this.call.workspace).catch(() => undefined);
    if (line && !this.leaving.signal.aborted) this.screen.print([this.call.out.paint("yellow", line)]);
  }

  private interrupt(): void {
    if (this.composer.closeSearch()) return;
    if (this.chat.runsHere || (this.working && !this.working.signal.aborted)) this.stop();
    else if (this.composer.isDrafting) this.composer.clear();
    else if (this.footer.isQuitArmed) this.quit();
    else this.footer.armQuit();
  }

  private open(session: Session): Chat {
    this.composer.recall(session.thread.activeEvents.flatMap((event) => (event.type === "user" ? event.text : [])));
    return new Chat(session, this.call.workspace, this.screen, this);
  }

  /** What the user has sent stays on the screen until it starts. */
  private whenFree(text: string, task: (signal: AbortSignal) => Promise<unknown>): void {
    const sent = { text };
    this.waiting.add(sent);
    this.offer?.abort();
    this.inTurn(async (signal) => {
      await this.shell.ended;
      this.waiting.delete(sent);
      await task(signal);
    });
  }

  private inTurn(task: (signal: AbortSignal) => Promise<unknown>): void {
    this.work = this.work.then(async () => {
      if (this.leaving.signal.aborted) return;
      const { signal } = (this.working = new AbortController());
      // A command that ignores its signal must not hold up all that is typed after it.
      const abandoned = new Promise((resolve) => signal.addEventListener("abort", resolve));
      try {
        await Promise.race([task(signal), abandoned]);
      } catch (error) {
        this.report(error);
      }
      [this.working, this.progress] = [undefined, ""];
      this.screen.requestRender();
    });
  }

  private async welcome(signal: AbortSignal): Promise<void> {
    try {
      // Another process's run has its own model and trust, and may be waiting for an answer.
      if (this.chat.state.elsewhere) {
        await this.review();
        return;
      }
      await this.offerTrust(signal);
      if ((await (await this.call.workspace.find(TEAM_PLUGINS))?.unanswered())?.length) {
        // The footer is on the screen during the question.
        await this.chat.findModel();
        await this.runCommand(`/${SYNC_COMMAND.join(" ")}`, signal);
      }
      const missing = await this.review();
      if (missing?.code === "config.no-model" && missing.command === "login") {
        this.call.out.lines(["", plain(missing.problem)]);
        await this.runCommand("/login", signal);
      } else if (missing) await this.explain(missing, signal);
      await this.askForMode();
    } finally {
      this.isWelcoming = false;
      this.chat.showRequests();
    }
  }

  /** It does not wait for the answer, because the user may send a message instead. */
  private async askForMode(): Promise<void> {
    const { call, screen, leaving } = this;
    const actions = chatActions(call.workspace);
    const firstMode = new FirstMode(call, this.chat.session, call.out, actions);
    if (this.endFirstQuestion || !(await firstMode.isDue())) return;
    const withdrawn = new AbortController();
    const stored = firstMode
      .ask(new Prompts(screen, AbortSignal.any([withdrawn.signal, leaving.signal])))
      .then(async (mode) => {
        if (leaving.signal.aborted) return;
        await firstMode.save(mode);
        await this.chat.findModel();
      })
      .catch((error: unknown) => this.report(error));
    this.endFirstQuestion = () => (withdrawn.abort(), stored);
  }

  /** False if the user stays with the run. */
  private async offerBackground(signal: AbortSignal): Promise<boolean> {
    const { chat, screen } = this;
    const commands = await this.call.workspace.find(COMMANDS);
    if (!chat.runsHere || !(await commands?.match(["detach"], "slash"))) return true;
    chat.hideRequests();
    const answer = await askBeforeQuit(chat.session, screen, signal);
    const input = {
      workspace: this.call.workspace,
      dialogs: this.dialogsFor(signal),
      signal,
      session: async () => chat.session,
    };
    if (answer === "background")
      await this.whileMoving(commands?.runSlash("/detach", input)).catch((error: unknown) => this.report(error));
    if (answer === "stop" || (answer && !signal.aborted && !chat.runsHere)) return true;
    chat.showRequests();
    return false;
  }

  private async whileMoving<Result>(command: Promise<Result> | undefined): Promise<Result | undefined> {
    this.isMoving = true;
    try {
      return await command;
    } finally {
      this.isMoving = false;
    }
  }

  /** The user asked for the background and has left, so the move cannot wait for a call any longer. */
  private async finishMove(): Promise<void> {
    if (this.working?.signal.aborted) return;
    const background = await this.call.workspace.get(BACKGROUND);
    // The command that began the move reports its error.
    await background.move(this.chat.session, { waitMs: 0 }).catch(() => undefined);
  }

  private async offerTrust(signal: AbortSignal): Promise<void> {
    const { workspace, out } = this.call;
    const pending = await workspace.trust.pending();
    if (!pending.length) return;
    const paths = pending.map((path) => `  ${spelledOut(relative(workspace.configRoot, path))}`);
    if (await (await workspace.find(COMMANDS))?.match(["trust"], "slash"))
      await this.runCommand("/trust --list", signal);
    out.lines(["These files can run code or change settings. They are not loaded until you trust them:", ...paths]);
    if (await new Prompts(this.screen, signal).confirm("Trust this folder?")) await workspace.trust.grant(pending);
  }

  /** Prints the problems that are new since the last check, and returns the reason if there is no model. */
  private async review(): Promise<ErrorRecord | undefined> {
    const { workspace, out } = this.call;
    const lineOf = (problem: Problem): string => plain(`${problem.severity}: ${formatProblem(problem)}`);
    const problems = await workspace.problems();
    const added = problems.filter((problem) => !this.reported.has(lineOf(problem)));
    out.lines([
      ...added.map((each) => out.paint("yellow", lineOf(each))),
      ...chatActions(workspace)(actionsOf(...added)),
    ]);
    this.reported.clear();
    for (const problem of problems) this.reported.add(lineOf(problem));
    return this.chat.findModel();
  }

  /** Prints an error, and offers the command that fixes it. */
  private async explain(error: ErrorRecord, signal: AbortSignal): Promise<void> {
    const { workspace } = this.call;
    printError(this.screen, error, chatActions(workspace));
    const [action] = actionsOf(error);
    // The user must see what is waiting before they trust it.
    if (action?.command[0] === "trust") return this.offerTrust(signal);
    const line = action && chatLine(action, workspace);
    if (!line?.startsWith("/") || this.waiting.size) return;
    this.offer = new AbortController();
    const prompts = new Prompts(this.screen, AbortSignal.any([signal, this.offer.signal]));
    if (await prompts.confirm(`Run ${line} now?`, { isOptional: true })) await this.runCommand(line, signal);
  }

  private dialogsFor(signal: AbortSignal): TerminalDialogs {
    return new TerminalDialogs({
      output: this.call.out,
      prompts: async () => new Prompts(this.screen, signal),
      showProgress: (text) => {
        this.progress = text;
        this.screen.requestRender();
      },
    });
  }

  /** False when the line is not a command, such as a path. */
  private async runCommand(line: string, signal: AbortSignal, images: Attachment[] = []): Promise<boolean> {
    const { workspace, out } = this.call;
    const dialogs = this.dialogsFor(signal);
    const commands = await workspace.find(COMMANDS);
    // A line that turns out to be a message is shown by the transcript.
    const match = await commands?.match(line.slice(1).split(/\s+/), "slash").catch(() => "invalid" as const);
    if (match) out.lines(["", out.paint("dim", `› ${plain(line)}`)]);
    const running = commands?.runSlash(line, {
      workspace,
      dialogs,
      signal,
      changesFolder: true,
      session: async () => this.chat.session,
    });
    const result = await (match !== "invalid" && match?.command.name === "detach"
      ? this.whileMoving(running)
      : running);
    if (result && !signal.aborted) await this.follow(result, images, signal);
    if (result && /^\/help$/i.test(line)) this.screen.print(["", "Keys:", KEYS]);
    return result !== undefined;
  }

  private async follow(
    { text, format, actions = [], switchTo, startIn, intent, exit }: CommandResult,
    images: Attachment[],
    signal: AbortSignal,
  ): Promise<void> {
    const { out, workspace } = this.call;
    const next = switchTo === this.chat.session || exit || startIn ? undefined : switchTo;
    if (next && !(await this.offerBackground(signal))) return;
    // The end of the old run must not be printed under the new thread.
    if (next) await this.chat.close();
    if (text && format === "diff") await page(this.screen, colouredDiff(text, out.paint));
    else if (text && format === "verbatim") out.lines([plain(text).trimEnd()]);
    else if (text) this.screen.print([plain(text).trimEnd()]);
    out.lines(chatActions(workspace)(actions));
    this.startIn = startIn;
    if (exit || startIn) return this.quit();
    if (next) {
      this.chat = this.open(next);
      this.chat.showRequests();
    }
    if (intent) this.send(intent, images);
    // The command may have connected the first model.
    if (!(await this.chat.findModel()) && !intent && !this.isWelcoming) await this.askForMode();
  }
}
