import { spelledOut } from "#kernel/api";
import type { TaskRun } from "#kernel/contracts/tasks";

const HEADLINE_CHARS = 240;

/** What a list shows of a run. */
export interface ListedRun extends Pick<
  TaskRun,
  "id" | "name" | "status" | "count" | "review" | "startedAt" | "cost" | "isCostEstimated"
> {
  headline: string;
  files: number;
  ignoredFiles: number;
  checkPassed?: boolean;
}

export function listedRun(run: TaskRun): ListedRun {
  const { id, name, status, count, review, startedAt, cost, isCostEstimated, approval, error, summary = "" } = run;
  const headline = approval ? spelledOut(approval.question ?? approval.title) : (error?.problem ?? summary);
  return {
    id,
    name,
    status,
    count,
    review,
    startedAt,
    cost,
    isCostEstimated,
    headline: headline.split("\n", 1).join("").slice(0, HEADLINE_CHARS),
    files: run.files?.length ?? 0,
    ignoredFiles: run.offBranch?.ignored.length ?? 0,
    checkPassed: run.check?.passed,
  };
}
