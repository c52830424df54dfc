import { window } from "vscode";
import type { EditorUi } from "#kernel/contracts/editor";
import type { EditorKit, Row } from "#kernel/contracts/editor-kit";
import { type TaskRun, type TaskRunOptions, TASKS, type Tasks, type TaskStatus } from "#kernel/contracts/tasks";

const LOOKS: Record<TaskStatus, Pick<Row, "icon" | "tone">> = {
  running: { icon: "sync~spin", tone: "busy" },
  done: { icon: "pass", tone: "good" },
  failed: { icon: "error", tone: "error" },
  waiting: { icon: "bell-dot", tone: "warning" },
  stopped: { icon: "debug-pause", tone: "warning" },
  interrupted: { icon: "debug-disconnect", tone: "warning" },
  skipped: { icon: "debug-step-over", tone: "muted" },
  missed: { icon: "circle-slash", tone: "muted" },
};

/** The text of a run's tab, which is read again while it is seen. */
export async function runText(name: string, ui: EditorUi, kit: EditorKit): Promise<string> {
  const { id, approval } = await (await (await ui.workspace()).get(TASKS)).find(name.replace(/\.diff$/, ""));
  const { text = "" } = await kit.read("tasks", "show", id);
  // The inbox has these as buttons.
  const report = text.replace(/\n {2}Next: sleepycode tasks .*/, "");
  // A tab does not wrap, and the end of a long command must not be off the screen when it is approved.
  return approval ? report.replace(/^ {4}.{64,}$/gm, (line) => line.replace(/.{64}(?=.)/gu, "$&\n      ")) : report;
}

export class Runs {
  constructor(
    private readonly ui: EditorUi,
    private readonly kit: EditorKit,
    private readonly tasks: Tasks,
  ) {}

  /** With its steps in a notification that can cancel it. */
  watched(name: string, work: (options: TaskRunOptions) => Promise<TaskRun>): Promise<TaskRun> {
    return this.ui.withDialogs((dialogs, signal) => {
      dialogs.progress(`Running ${name}`);
      return work({ signal, onProgress: (text) => dialogs.progress(`${name}: ${text}`) });
    });
  }

  rowOf(run: TaskRun, place: "inbox" | "history"): Row {
    const { kit } = this;
    const { id, name, status, count = 1, review, files, check, cost, approval, error, summary, startedAt } = run;
    const facts = [
      review ?? (count > 1 ? `${status} ${count} times` : status),
      approval?.title,
      files?.length && kit.count(files.length, "file"),
      run.offBranch?.ignored.length && kit.count(run.offBranch.ignored.length, "ignored file"),
      run.buildOutput && "build output",
      check && `check ${check.passed ? "passed" : "failed"}`,
      cost !== undefined && `$${cost.toFixed(cost < 0.1 ? 4 : 2)}`,
      place === "inbox" && kit.when(startedAt),
    ]
      .filter(Boolean)
      .join(" · ");
    return {
      id,
      label: place === "inbox" ? name : kit.when(startedAt),
      description: facts,
      tooltip: [facts, error?.problem, summary, run.branch].filter(Boolean).join("\n"),
      ...LOOKS[status],
      open: () => this.show(run),
      verbs: place === "inbox" ? this.verbsOf(run) : undefined,
    };
  }

  private show({ id }: TaskRun): Promise<void> {
    return this.ui.openText("taskRun", `${id}.diff`);
  }

  private verbsOf(run: TaskRun): Row["verbs"] {
    const { id, name, approval, branch } = run;
    const goOn = (how: Parameters<Tasks["continue"]>[1]): Promise<TaskRun> =>
      this.watched(name, (options) => this.tasks.continue(id, { ...options, ...how }));
    const discard = (): Promise<unknown> => this.kit.perform("tasks", "discard", id);
    if (!approval)
      return {
        continue: async () => {
          const prompt = await window.showInputBox({ prompt: "More to do, or nothing to go on from where it stopped" });
          if (prompt !== undefined) await goOn({ prompt });
        },
        merge: !!branch && !run.review && (() => this.kit.perform("tasks", "merge", id)),
        discard,
      };
    return {
      approve: async () => {
        await this.show(run);
        const asking = { title: approval.title, placeHolder: approval.reason, ignoreFocusOut: true };
        if (await window.showQuickPick(["Approve, and go on"], asking))
          await goOn({ decision: { approved: true }, callId: approval.callId });
      },
      reject: async () => {
        const note = await window.showInputBox({ prompt: "A note for the agent, if you like" });
        if (note !== undefined)
          await goOn({ decision: { approved: false, note: note || undefined }, callId: approval.callId });
      },
      discard,
    };
  }
}
