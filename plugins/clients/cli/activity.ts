import { actionsOf, spelledOut } from "#kernel/api";
import type { EventOf, PlanStep, ThreadEvent } from "#kernel/contracts/events";
import { pathLabel, shownChanges } from "#kernel/contracts/moves";
import type { ApprovalRequest, EffectRecord } from "#kernel/contracts/tools";
import type { ShowActions } from "./actions.ts";
import type { Paint } from "./output.ts";
import { clip, plain } from "./text.ts";

const DIFF_LINES = 40;
export const OUTPUT_LINES = 5;
export const MOVED_NOTICE = "The run has moved to the background.";
const LINE_LENGTH = 240;
const STEP_MARKS = { pending: "[ ]", active: "[>]", done: "[x]" };

const shorten = (line: string): string => (line.length > LINE_LENGTH ? `${line.slice(0, LINE_LENGTH)}…` : line);

export function diffLines(effects: EffectRecord[], paint: Paint): string[] {
  return shownChanges(effects).flatMap((effect) => {
    const hunks = spelledOut(effect.diff)
      .replace(/^[^]*?^(?=@@)/m, "")
      .replace(/\n$/, "")
      .split("\n");
    const styled = hunks.map((line) => paint(line[0] === "+" ? "green" : line[0] === "-" ? "red" : "dim", line));
    const heading = paint("bold", `${spelledOut(pathLabel(effect))} (+${effect.added} -${effect.removed})`);
    return effect.diff ? [heading, ...styled] : [heading];
  });
}

function planLines(steps: PlanStep[], paint: Paint): string[] {
  return steps.map(({ status, text }) =>
    paint(status === "active" ? "cyan" : "dim", `${STEP_MARKS[status]} ${plain(text)}`),
  );
}

/** Describes a run's tool calls, plans and notices. `detailed` adds diffs and the end of each command's output. */
export class Activity {
  private readonly started = new Map<string, EventOf<"tool-start">>();
  private readonly reviewed = new Set<string>();
  /** The plugin that makes such a call explains its result in a notice. */
  private ownCall: string | undefined;

  constructor(
    private readonly paint: Paint,
    private readonly detailed: boolean,
    private readonly showActions: ShowActions,
    /** The request that an earlier process left waiting. Its call may end without starting again. */
    private readonly waiting?: ApprovalRequest,
  ) {}

  /** The titles of the calls under way. */
  get running(): string[] {
    return [...this.started.values()].map(({ title }) => spelledOut(title));
  }

  /** True if the call has started before, as one does that the sandbox blocked. */
  hasStarted(callId: string): boolean {
    return this.started.has(callId);
  }

  linesFor(event: ThreadEvent): string[] {
    switch (event.type) {
      case "own-call":
        this.ownCall = event.call.id;
        return [];
      case "approval":
        this.reviewed.add(event.callId);
        return [];
      case "tool-start":
        this.started.set(event.callId, event);
        return [];
      case "tool-result":
        return [...this.resultLines(event), ...this.showActions(actionsOf(event)).map((line) => `  ${line}`)];
      case "plan":
        return planLines(event.steps, this.paint).map((line) => `  ${line}`);
      case "notice":
        return [
          this.paint(event.level === "warning" ? "yellow" : "dim", plain(event.text)),
          ...this.showActions(actionsOf(event)),
        ];
      case "run-end":
        // A call that the sandbox blocked stays open while the run waits for an answer.
        if (event.error?.code !== "paused.approval") this.started.clear();
        return [];
      default:
        return [];
    }
  }

  private resultLines({ callId, tool, status, text, details, refusal }: EventOf<"tool-result">): string[] {
    const { paint } = this;
    const start =
      this.started.get(callId) ?? (this.waiting?.question && this.waiting.callId === callId ? this.waiting : undefined);
    this.started.delete(callId);
    const title = clip(
      spelledOut(start?.title ?? refusal?.title ?? tool)
        .split("\n")
        .map(shorten),
      3,
    ).join("\n  ");
    const head =
      status === "done"
        ? `${paint("green", "✓")} ${title}`
        : `${paint("red", "✗")} ${title} ${paint("red", `(${status})`)}`;
    // The note about a new job is written for the model.
    const { job, jobNote } = details ?? {};
    if (typeof jobNote === "string") text = text.replace(jobNote, `Running in the background as job ${Number(job)}.`);
    const output = (): string[] => plain(text).trim().split(/\r?\n/).filter(Boolean);
    const dimmed = (lines: string[]): string[] => lines.map((line) => paint("dim", shorten(line)));
    let body: string[] = [];
    if (start?.effects.some(({ kind }) => kind === "command"))
      body = this.detailed && callId !== this.ownCall ? dimmed(output().slice(-OUTPUT_LINES)) : [];
    else if (status === "failed" || status === "denied") body = dimmed(output().slice(0, 2));
    else if (status === "done" && start && this.detailed && !this.reviewed.delete(callId))
      body = clip(diffLines(start.effects, paint), DIFF_LINES);
    return [head, ...body.map((line) => `  ${line}`)];
  }
}
