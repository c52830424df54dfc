import { window } from "vscode";
import { actionsOf, requestId, requestText } from "#kernel/api";
import { actsOnThread } from "#kernel/contracts/commands";
import type { EditorUi } from "#kernel/contracts/editor";
import type { EditorKit, Row } from "#kernel/contracts/editor-kit";
import { storedOffers } from "#kernel/contracts/permission-rules";
import { type TaskRun, type TaskRunOptions, type Tasks, type TaskStatus } from "#kernel/contracts/tasks";

const ICONS: Record<TaskStatus, Pick<Row, "icon" | "tone">> = {
  running: { icon: "sync~spin", tone: "busy" },
  done: { icon: "pass", tone: "good" },
  failed: { icon: "error", tone: "error" },
  waiting: { icon: "bell-dot", tone: "warning" },
  stopped: { icon: "debug-pause", tone: "warning" },
  interrupted: { icon: "debug-disconnect", tone: "warning" },
  skipped: { icon: "debug-step-over", tone: "muted" },
  missed: { icon: "circle-slash", tone: "muted" },
};

const WRAP_COLUMNS = 60;
/** The picker that asks for approval covers the first lines of the tab. */
const COVERED_LINES = 4;

/** The text of a run's tab, which is read again while it is visible. */
export async function runText(name: string, kit: EditorKit): Promise<string> {
  const { text = "", json } = await kit.read("tasks show", name.replace(/\.diff$/, ""));
  // A tab does not wrap, and the user must see the end of a long command before approving it.
  const lines = json.approval ? requestText(json.approval).split("\n") : [];
  const wrap = (line: string): string => line.replace(new RegExp(`.{${WRAP_COLUMNS}}(?=.)`, "gu"), "$&\n      ");
  const clear = json.approval ? text.replace("\n", "\n".repeat(COVERED_LINES)) : text;
  return lines
    .filter((line) => line.length > WRAP_COLUMNS)
    .reduce((wrapped, line) => wrapped.replace(`  ${line}\n`, () => `  ${wrap(line)}\n`), `${clear}\n`)
    .trimEnd();
}

export class RunRows {
  constructor(
    private readonly ui: EditorUi,
    private readonly kit: EditorKit,
    private readonly tasks: Tasks,
  ) {}

  /** Shows each step in a notification that has a Cancel button. */
  withProgress(name: string, work: (options: TaskRunOptions) => Promise<TaskRun>): Promise<TaskRun> {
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
      approval?.question ?? approval?.title,
      files?.length && kit.count(files.length, "file"),
      run.offBranch?.ignored.length && kit.count(run.offBranch.ignored.length, "ignored file"),
      run.buildOutput && "build output",
      check && `check ${check.passed ? "passed" : "failed"}`,
      cost !== undefined && `${run.isCostEstimated ? "~" : ""}$${cost.toFixed(cost < 0.1 ? 4 : 2)}`,
      place === "inbox" && kit.when(startedAt),
    ]
      .filter(Boolean)
      .join(" · ");
    const fixes = actionsOf(error ?? {}).filter((action) => !actsOnThread(action));
    return {
      id,
      label: place === "inbox" ? name : kit.when(startedAt),
      description: facts,
      tooltip: [facts, error?.problem, summary, run.branch].filter(Boolean).join("\n"),
      ...ICONS[status],
      open: () => this.show(run),
      children: place === "inbox" ? kit.actionRows({ actions: fixes }) : undefined,
      expanded: true,
      verbs: place === "inbox" ? this.verbsOf(run) : undefined,
    };
  }

  private show({ id }: TaskRun): Promise<void> {
    return this.ui.openText("taskRun", `${id}.diff`);
  }

  private verbsOf(run: TaskRun): Row["verbs"] {
    const { id, name, approval, branch } = run;
    const continueRun = (how: Parameters<Tasks["continue"]>[1]): Promise<TaskRun> =>
      this.withProgress(name, (options) => this.tasks.continue(id, { ...options, ...how }));
    const discard = (): Promise<unknown> => this.kit.perform("tasks", "discard", id);
    if (!approval)
      return {
        continue: async () => {
          const prompt = await window.showInputBox({
            prompt: "Enter more instructions, or leave this empty to continue from where the run stopped",
          });
          if (prompt !== undefined) await continueRun({ prompt });
        },
        merge: !!branch && !run.review && (() => this.kit.perform("tasks", "merge", id)),
        discard,
      };
    return {
      approve: async () => {
        await this.show(run);
        const { question, title, reason } = approval;
        const choices = [
          { label: question ? "Allow once and continue" : "Approve and continue", offer: undefined },
          ...storedOffers(approval).map((offer) => ({ label: `Approve, and allow ${offer.text}`, offer: offer.id })),
        ];
        const picked = await window.showQuickPick(choices, {
          title: question ?? title,
          placeHolder: reason,
          ignoreFocusOut: true,
        });
        if (!picked) return;
        const { offer } = picked;
        await continueRun({
          decision: { approved: true, remember: offer && true, offer },
          callId: requestId(approval),
        });
      },
      reject: async () => {
        const note = await window.showInputBox({ prompt: "Enter a note for the agent (optional)" });
        if (note !== undefined)
          await continueRun({ decision: { approved: false, note: note || undefined }, callId: requestId(approval) });
      },
      discard,
    };
  }
}
