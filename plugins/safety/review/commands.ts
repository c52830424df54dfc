import { codeOf, fromParts, inject, injectable, SleepyError } from "#kernel/api";
import {
  CHANGES,
  type Changes,
  type FileNote,
  HISTORY_ACTION,
  type Selection,
  type UndoReport,
  type UndoRequest,
} from "#kernel/contracts/changes";
import type { CommandInput, CommandResult, Dialogs, ResultOf } from "#kernel/contracts/commands";
import { diffText } from "#kernel/contracts/diff-text";
import { PATHS, type Paths } from "#kernel/contracts/files";
import { withMovesOnce } from "#kernel/contracts/moves";
import type { Call } from "./call.ts";
import { fileTable, firstLine, historyText, noteLines, reportText } from "./text.ts";

function numberOr<Word extends string>(word: Word, name: string, value: unknown): number | Word | undefined {
  if (typeof value !== "string") return undefined;
  if (value.toLowerCase() === word) return word;
  if (/^\d+$/.test(value)) return Number(value);
  throw new SleepyError({
    code: "usage.arguments",
    problem: `--${name} must be a number or "${word}", not "${value}".`,
    next: "Check the history for the turn and step numbers.",
    actions: [HISTORY_ACTION],
  });
}

function nothingIn({ pending }: Selection): string {
  return pending ? "No changes are waiting for review." : "The agent has no changes here.";
}

const CANCELLED = "undo.cancelled";
const NOTHING_UNDONE: UndoReport = {
  subject: "",
  restored: [],
  left: [],
  notCovered: [],
  rewound: false,
  cancelled: true,
};

/** Undefined if nobody can answer. Cancel ends the undo before it has changed or recorded anything. */
async function askAbout(doubtful: FileNote[], dialogs: Dialogs): Promise<boolean | undefined> {
  const question = "Also undo these changes?";
  const detail = ["Undoing these changes may remove your own work:", ...noteLines(doubtful)].join("\n");
  if (!dialogs.decide || !dialogs.interactive)
    return (await dialogs.confirm(question, detail)) || (dialogs.interactive ? false : undefined);
  const answer = await dialogs.decide(question, detail, { yes: "Undo Them", no: "They Are Mine" });
  if (answer === undefined) throw new SleepyError({ code: CANCELLED, problem: "Nothing was undone." });
  return answer;
}

@injectable()
export class ReviewCommands {
  /** The message of each thread's last commit, if that failed. */
  private readonly rejectedMessages = new Map<string, string>();

  constructor(
    @inject(CHANGES) private readonly changes: Changes,
    @inject(PATHS) private readonly paths: Paths,
  ) {}

  async open(input: CommandInput): Promise<Call> {
    const { options, args } = input;
    const file = args[0] ?? options.file;
    const selection = {
      turn: numberOr("all", "turn", options.turn),
      step: numberOr("last", "step", options.step),
      onward: options.onward === true,
      pending: options.pending === true,
      path: typeof file === "string" ? this.paths.classify(file, { keepLink: true }).relative : undefined,
    };
    if (selection.turn !== undefined && selection.step !== undefined)
      throw new SleepyError({
        code: "usage.arguments",
        problem: "--turn and --step cannot be combined.",
        next: "Steps are numbered through the whole thread, so --step is enough.",
      });
    const timed = ["turn", "step", "onward", "rewind"].find((name) => options[name]);
    if (selection.pending && timed)
      throw new SleepyError({
        code: "usage.arguments",
        problem: `--pending and --${timed} cannot be combined.`,
        next: "The pending changes are those of the whole thread. Use --file to select fewer.",
      });
    const session = await input.session();
    if (!session)
      throw new SleepyError({
        code: "usage.no-thread",
        problem: "This folder has no threads yet.",
        next: "Send a prompt first.",
      });
    return { ...input, session, selection };
  }

  undo(call: Call): Promise<ResultOf<"undo">> {
    const { hunk, rewind } = call.options;
    return this.undoAndReport(call, {
      ...call.selection,
      hunk: typeof hunk === "string" ? hunk : undefined,
      rewind: rewind === true,
    });
  }

  revert(call: Call): Promise<CommandResult> {
    const { turn, step } = call.selection;
    return this.undoAndReport(call, { ...call.selection, turn: turn ?? (step === undefined ? "all" : undefined) });
  }

  async redo({ session, selection }: Call): Promise<ResultOf<"redo">> {
    const report = await this.changes.redo(session, selection);
    return { text: reportText("Redid", report), json: report, exitCode: report.left.length ? 1 : 0 };
  }

  async diff(call: Call): Promise<CommandResult> {
    const { session, selection, options } = call;
    this.warnOfJobs(call);
    const files = await this.changes.files(session.thread, selection);
    const items = files.map(({ before: _before, after: _after, beforeMove: _beforeMove, ...file }) => file);
    const json = { items, problems: [] };
    if (!files.length) return { text: nothingIn(selection), json };
    if (options.stat) return { ...fromParts(fileTable(files)), format: "diff", json };
    return { text: withMovesOnce(files).map(diffText).join("\n"), format: "diff", json };
  }

  history({ session }: Call): CommandResult {
    const items = this.changes.history(session.thread);
    return { text: historyText(items) || "This thread has no turns yet.", json: { items, problems: [] } };
  }

  async rewind(call: Call): Promise<CommandResult> {
    const { dialogs, session } = call;
    const points = this.changes
      .history(session.thread)
      .filter(({ rewound }) => !rewound)
      .flatMap(({ turn, prompt, steps }) => [
        { label: `Turn ${turn}: ${firstLine(prompt)}`, selection: { turn } as Selection },
        ...steps.map(({ step, title }) => ({ label: `  Step ${step}: ${title}`, selection: { step } })),
      ])
      .toReversed();
    if (!points.length || !dialogs.interactive) return this.history(call);
    const picked = await dialogs.pick(
      "Go back to just before",
      points.map(({ label }, index) => ({ value: String(index), label })),
    );
    const how =
      picked &&
      (await dialogs.pick("What do you want to undo?", [
        { value: "both", label: "Files and conversation" },
        { value: "files", label: "Files only" },
        { value: "one", label: "Files only, and keep later changes" },
      ]));
    if (!how) return {};
    return this.undoAndReport(call, {
      ...points[Number(picked)]?.selection,
      onward: how !== "one",
      rewind: how === "both",
    });
  }

  async keep({ session, selection, options }: Call): Promise<CommandResult> {
    const hunk = typeof options.hunk === "string" ? options.hunk : undefined;
    // Once they are kept, the pending changes can no longer be listed.
    const pending = selection.pending ? await this.changes.files(session.thread, selection) : undefined;
    await this.changes.keep(session, { ...selection, hunk });
    const files = pending ?? (await this.changes.files(session.thread, selection));
    const json = { paths: files.map(({ path }) => path) };
    if (hunk) return { text: `Kept hunk ${hunk} of ${withMovesOnce(files)[0]?.path}.`, json };
    return { ...(files.length ? fromParts("Kept:", fileTable(files)) : { text: nothingIn(selection) }), json };
  }

  async stage(call: Call): Promise<CommandResult> {
    const { session, selection } = call;
    this.warnOfJobs(call, "all");
    const paths = await this.changes.stage(session.thread, selection);
    return { text: ["Staged:", ...paths].join("\n  "), json: { paths } };
  }

  async commit(call: Call): Promise<CommandResult> {
    const { session, selection, options } = call;
    this.warnOfJobs(call, "all");
    const rejected = this.rejectedMessages.get(session.thread.id);
    this.rejectedMessages.delete(session.thread.id);
    const message =
      typeof options.message === "string"
        ? options.message
        : await (await import("./commit-message.ts")).askForMessage(this.changes, call, rejected);
    if (message === undefined) return { text: "Nothing was committed." };
    const result = await this.changes.commit(session.thread, message, selection).catch((error: unknown) => {
      if (typeof options.message !== "string" && message.trim()) {
        this.rejectedMessages.set(session.thread.id, message);
        // The process may end before the next try.
        call.dialogs.inform(`Nothing was committed. The message was:\n${message}`);
      }
      throw error;
    });
    return {
      text: [`Committed ${result.commit.slice(0, 8)}: ${message.trim().split(/\r?\n/)[0]}`, ...result.paths].join(
        "\n  ",
      ),
      json: result,
    };
  }

  private warnOfJobs({ session, selection, dialogs }: Call, defaultTurn?: "all"): void {
    const turn = selection.turn ?? (selection.step === undefined ? defaultTurn : undefined);
    const warning = this.changes.backgroundWarning?.(session.thread, { ...selection, turn });
    if (warning) dialogs.inform(warning);
  }

  private async undoAndReport({ session, dialogs }: Call, request: UndoRequest): Promise<ResultOf<"undo">> {
    const report = await this.changes
      .undo(session, { ...request, confirm: (doubtful) => askAbout(doubtful, dialogs) })
      .catch((error: unknown) => {
        if (codeOf(error) !== CANCELLED) throw error;
      });
    if (!report) return { text: "Nothing was undone.", json: NOTHING_UNDONE };
    return {
      text: reportText("Undid", report),
      json: report,
      actions: report.actions,
      exitCode: report.left.length ? 1 : 0,
    };
  }
}
