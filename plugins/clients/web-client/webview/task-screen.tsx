import { useSignal } from "@preact/signals";
import type { VNode } from "preact";
import { useEffect } from "preact/hooks";
import { pathLabel } from "#kernel/contracts/moves";
import type { ErrorRecord } from "#kernel/contracts/problems";
import { ErrorCard } from "#ui/chat/cards.tsx";
import { Diff, DiffCounts, withShortHeaders } from "#ui/diff.tsx";
import { count } from "#ui/format.ts";
import { Icon } from "#ui/icon.tsx";
import { Markdown } from "#ui/markdown.tsx";
import type { TaskResult } from "../protocol.ts";
import { routeTo } from "../routes.ts";
import { Frame } from "./frame.tsx";
import { pathOf, recordOf, requestJson } from "./requests.ts";

const DIFF_LINES = 5000;

function Result({ result }: { result: TaskResult }): VNode {
  const { summary, error, check, checkCommand, diff, offBranch, thread } = result;
  return (
    <>
      {error && <ErrorCard error={error} />}
      {summary && <Markdown text={summary} />}
      {thread && <a href={routeTo("runs", thread)}>Show the thread</a>}
      {check && (
        <details open={!check.passed}>
          <summary>
            <Icon name="chevron-right" /> The check {check.passed ? "passed" : "failed"}
          </summary>
          <pre class="command" tabIndex={0}>
            {checkCommand && `$ ${checkCommand}\n`}
            {check.output}
          </pre>
        </details>
      )}
      <h2>{diff.files.length ? `Changes to ${count(diff.files.length, "file")}` : "No changes"}</h2>
      {diff.files.map((file) => (
        <p key={file.path}>
          {pathLabel(file)} <DiffCounts {...file} />
        </p>
      ))}
      {diff.patch && <Diff text={withShortHeaders(diff.patch)} whole maxLines={DIFF_LINES} />}
      {offBranch && (
        <>
          <h2>Work that is not on the branch</h2>
          <p>{[...offBranch.other, ...offBranch.ignored.map((path) => `${path} (ignored by git)`)].join(", ")}</p>
        </>
      )}
    </>
  );
}

function Review({ result, act }: { result: TaskResult; act: (verb: "merge" | "discard") => void }): VNode {
  const { canMerge, branch } = result;
  const asks = useSignal(false);
  if (asks.value)
    return (
      <>
        <p role="alert">Delete the branch {branch} and all the work of this run? This cannot be undone.</p>
        <div class="actions">
          <button onClick={() => act("discard")}>Delete</button>
          <button onClick={() => (asks.value = false)}>Keep</button>
        </div>
      </>
    );
  return (
    <div class="actions">
      {canMerge && (
        <button class="primary" onClick={() => act("merge")}>
          Merge
        </button>
      )}
      <button onClick={() => (branch ? (asks.value = true) : act("discard"))}>
        {branch ? "Discard…" : "Remove from the inbox"}
      </button>
    </div>
  );
}

export function TaskScreen({ id }: { id: string }): VNode {
  const result = useSignal<TaskResult | undefined>(undefined);
  const failure = useSignal<ErrorRecord | undefined>(undefined);
  const outcome = useSignal<string | undefined>(undefined);
  const isBusy = useSignal(true);
  const attempt = (work: () => Promise<unknown>): void => {
    [isBusy.value, failure.value] = [true, undefined];
    work()
      .catch((error: unknown) => (failure.value = recordOf(error)))
      .finally(() => (isBusy.value = false));
  };
  const load = (): void => attempt(async () => (result.value = await requestJson<TaskResult>(pathOf(id, "task"))));
  const act = (verb: string): void =>
    attempt(async () => {
      const body = { commit: result.value?.diff.commit };
      outcome.value = (await requestJson<{ text?: string }>(pathOf(id, verb), body)).text;
    });
  useEffect(load, []);
  return (
    <Frame title={result.value?.name ?? "Task"} back={routeTo("inbox")}>
      <div class="screen">{result.value && <Result result={result.value} />}</div>
      <footer class="review">
        <p role="status">{isBusy.value ? "Working…" : outcome.value}</p>
        {failure.value ? (
          <>
            <ErrorCard error={failure.value} alert />
            <button onClick={load}>Load again</button>
          </>
        ) : (
          result.value && !isBusy.value && !outcome.value && <Review result={result.value} act={act} />
        )}
      </footer>
    </Frame>
  );
}
