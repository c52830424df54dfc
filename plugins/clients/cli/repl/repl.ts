import { relative } from "node:path";
import { actionsOf, chatLine, formatProblem, recordOf, spelledOut } from "#kernel/api";
import { CODE_INDEX } from "#kernel/contracts/code-index";
import { type CommandResult, COMMANDS } from "#kernel/contracts/commands";
import { LIVE_RELOAD } from "#kernel/contracts/front-ends";
import type { ErrorRecord, Problem } from "#kernel/contracts/problems";
import type { Intent, Session } from "#kernel/contracts/sessions";
import { chatActions } from "../actions.ts";
import { TerminalDialogs } from "../dialogs.ts";
import { FirstMode } from "../first-mode.ts";
import { existingSession, type Invocation, newSession } from "../invocation.ts";
import { errorLines, INTERRUPTED } from "../status.ts";
import { plain } from "../text.ts";
import { Prompts } from "../tui/prompts.ts";
import { Screen } from "../tui/screen.ts";
import { Chat, type ChatOwner } from "./chat.ts";
import { Composer, type ComposerOwner } from "./composer.ts";

const QUIT_WINDOW_MS = 2000;

export async function runRepl(call: Invocation): Promise<number> {
  const session = (await existingSession(call)) ?? (await newSession(call));
  await call.workspace.find(LIVE_RELOAD);
  await (await call.workspace.find(CODE_INDEX))?.keepFresh();
  call.out.lines([
    `${call.out.paint("bold", `SleepyCode ${call.host.version}`)} ${call.out.paint("dim", `in ${spelledOut(call.workspace.root)}`)}`,
    call.out.paint(
      "dim",
      "Describe your task. @ attaches a file, / lists the commands, and /keys lists the shortcuts.",
    ),
  ]);
  return new Repl(call, session).run();
}

class Repl implements ComposerOwner, ChatOwner {
  private readonly screen: Screen;
  private readonly composer: Composer;
  private readonly leaving = new AbortController();
  private readonly reported = new Set<string>();
  private chat: Chat;
  /** Commands and the start-up questions take turns, and Escape or Ctrl-C ends the one under way. */
  private work: Promise<void> = Promise.resolve();
  private working: AbortController | undefined;
  /** Withdraws the first run's question, and settles when its outcome is stored. */
  private endFirstQuestion: (() => Promise<void>) | undefined;
  private progress = "";
  private quitArmed = false;

  constructor(
    private readonly call: Invocation,
    session: Session,
  ) {
    this.screen = new Screen(call.out, () => this.interrupt());
    this.composer = new Composer(this.screen, call.workspace, this);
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
    if (!signal.aborted)
      await new Promise((resolve) =>
        [signal, this.leaving.signal].forEach((each) => each.addEventListener("abort", resolve)),
      );
    unwatch();
    this.leaving.abort();
    this.working?.abort();
    await this.chat.close();
    hide();
    return signal.aborted ? INTERRUPTED : 0;
  }

  above(width: number): string[] {
    return [...this.chat.liveLines(width), ...(this.progress ? [this.progress] : [])];
  }

  below(): string[] {
    const keys = this.running ? "Enter steers · Tab queues · Esc stops" : "/help";
    const { paint } = this.call.out;
    return [
      this.quitArmed
        ? paint("yellow", "Press Ctrl-C again to exit.")
        : paint("dim", this.running ? `${keys} · ${this.chat.status}` : `${this.chat.status} · ${keys}`),
    ];
  }

  submit(text: string, when: "now" | "afterwards"): void {
    this.inTurn(async (signal) => {
      await this.endFirstQuestion?.();
      if (text.startsWith("/") && (await this.runCommand(text, signal))) return;
      this.chat.send({ kind: when === "now" && this.running ? "steer" : "prompt", text });
    });
  }

  stop(): void {
    if (this.working) this.working.abort();
    else void this.chat.stop();
  }

  quit(): void {
    this.leaving.abort();
  }

  giveBack(text: string): void {
    this.composer.giveBack(text);
    this.screen.requestRender();
  }

  refused(error: ErrorRecord, intent?: Intent): void {
    if (intent?.kind === "prompt" || intent?.kind === "steer") this.composer.remember(intent.text);
    this.inTurn((signal) => this.explain(error, signal));
  }

  private interrupt(): void {
    if (this.running || (this.working && !this.working.signal.aborted)) this.stop();
    else if (this.composer.isDrafting) this.composer.clear();
    else if (this.quitArmed) this.quit();
    else {
      this.quitArmed = true;
      setTimeout(() => {
        this.quitArmed = false;
        this.screen.requestRender();
      }, QUIT_WINDOW_MS);
    }
  }

  private open(session: Session): Chat {
    for (const event of session.thread.activeEvents) if (event.type === "user") this.composer.remember(event.text);
    return new Chat(session, this.call.workspace, this.screen, this);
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
        this.call.out.lines(errorLines(recordOf(error), this.call.out.paint, chatActions(this.call.workspace)));
      }
      [this.working, this.progress] = [undefined, ""];
      this.screen.requestRender();
    });
  }

  private async welcome(signal: AbortSignal): Promise<void> {
    try {
      await this.offerTrust(signal);
      const missing = await this.review();
      if (missing?.code === "config.no-model" && missing.command === "login") {
        this.call.out.lines(["", plain(missing.problem)]);
        await this.runCommand("/login", signal);
      } else if (missing) await this.explain(missing, signal);
      else await this.askForMode();
    } finally {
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
      .catch((error: unknown) => call.out.lines(errorLines(recordOf(error), call.out.paint, actions)));
    this.endFirstQuestion = () => (withdrawn.abort(), stored);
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
    const { workspace, out } = this.call;
    out.lines(errorLines(error, out.paint, chatActions(workspace)));
    const [action] = actionsOf(error);
    // The user must see what is waiting before they trust it.
    if (action?.command[0] === "trust") return this.offerTrust(signal);
    const line = action && chatLine(action, workspace);
    if (line?.startsWith("/") && (await new Prompts(this.screen, signal).confirm(`Run ${line} now?`)))
      await this.runCommand(line, signal);
  }

  /** False when the line is not a command, such as a path. */
  private async runCommand(line: string, signal: AbortSignal): Promise<boolean> {
    const { workspace, out } = this.call;
    const dialogs = new TerminalDialogs({
      output: out,
      prompts: async () => new Prompts(this.screen, signal),
      showProgress: (text) => {
        this.progress = text;
        this.screen.requestRender();
      },
    });
    const commands = await workspace.find(COMMANDS);
    // A line that turns out to be a message is shown by the transcript.
    if (await commands?.match(line.slice(1).split(/\s+/), "slash").catch(() => true))
      out.lines(["", out.paint("dim", `› ${plain(line)}`)]);
    const result = await commands?.runSlash(line, {
      workspace,
      dialogs,
      signal,
      session: async () => this.chat.session,
    });
    if (result && !signal.aborted) await this.follow(result);
    return result !== undefined;
  }

  private async follow({ text, actions = [], switchTo, intent, exit }: CommandResult): Promise<void> {
    this.call.out.lines([...(text ? [plain(text).trimEnd()] : []), ...chatActions(this.call.workspace)(actions)]);
    if (exit) return this.quit();
    if (switchTo && switchTo !== this.chat.session) {
      await this.chat.close();
      this.chat = this.open(switchTo);
      this.chat.showRequests();
    }
    if (intent) this.chat.send(intent);
    // The command may have connected the first model.
    if (!(await this.chat.findModel()) && !intent) await this.askForMode();
  }
}
