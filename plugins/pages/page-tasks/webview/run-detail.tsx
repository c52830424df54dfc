import type { VNode } from "preact";
import { ActionButtons, Button } from "#ui/button.tsx";
import { when } from "#ui/format.ts";
import { Badge, Disclosure, Facts, Header, Section } from "#ui/layout.tsx";
import { Markdown } from "#ui/markdown.tsx";
import { navigate } from "#ui/route.ts";
import { Banner, Empty, Loaded, Loading } from "#ui/states.tsx";
import type { ShownRun } from "../run-reads.ts";
import type { Overview } from "../task-reads.ts";
import { act, navigateAfter, useRead } from "./page.ts";
import { Reply, Request } from "./request.tsx";
import { costOf, StatusBadge } from "./run-card.tsx";
import { Changes, OtherWork } from "./run-changes.tsx";
import { Output } from "./test-result.tsx";

const INBOX = { label: "Inbox", to: ["inbox"] };

function RunFacts({ run }: { run: ShownRun }): VNode {
  const { startedAt, check, steps, branch } = run;
  const result = check && <Badge tone={check.passed ? "good" : "error"}>{check.passed ? "Passed" : "Failed"}</Badge>;
  return (
    <Facts
      facts={[
        ["Started", when(startedAt)],
        ["Check", result],
        ["Cost", costOf(run) ?? (steps ? "Unknown" : undefined)],
        ["Steps", steps],
        ["Branch", branch],
      ]}
    />
  );
}

function Run({ run, overview }: { run: ShownRun; overview: Overview }): VNode {
  const { id, name, status, review, branch, thread, request, error, summary, check, commit, endedAt } = run;
  const isRunning = status === "running";
  const hasWork = !isRunning && !!(thread || branch);
  const isInInbox = overview.inbox.some((each) => each.id === id);
  const hasTask = overview.tasks.some((task) => task.name === name);
  const diff = useRead("diff", { id, version: [commit, endedAt, review] }, { once: true, skip: !hasWork });
  const canMerge = isInInbox && !!branch && !review && !request && (!!run.files?.length || !!run.offBranch);
  const merge = async (): Promise<string[]> => {
    // The work may have changed since it was shown.
    await act("merge", { id, commit: diff.value?.commit }).finally(() => diff.retry());
    return INBOX.to;
  };
  const discard = async (): Promise<string[] | false> => (await act("discard", id)) && INBOX.to;
  const back = isInInbox || !hasTask ? INBOX : { label: "History", to: ["task", name, "history"] };
  return (
    <>
      <Header title={name} back={back} badges={<StatusBadge run={run} />}>
        {run.canStop && (
          <Button icon="debug-stop" onClick={() => act("stopRun", id)}>
            Stop
          </Button>
        )}
        {canMerge && (
          <Button kind="primary" icon="git-merge" disabled={!diff.result} onClick={() => navigateAfter(merge())}>
            Merge
          </Button>
        )}
        {isInInbox && (
          <Button icon="trash" onClick={() => navigateAfter(discard())}>
            {branch ? "Discard" : "Remove from the inbox"}
          </Button>
        )}
        {thread && (
          <Button icon="comment-discussion" onClick={() => act("showThread", thread)}>
            Show the thread
          </Button>
        )}
        {hasTask && (
          <Button icon="calendar" onClick={() => navigate("task", name)}>
            Show the task
          </Button>
        )}
      </Header>
      <RunFacts run={run} />
      {isRunning && <Loading text="The run is in progress." />}
      {error && error.code !== "paused.approval" && (
        <Banner tone={status === "failed" ? "error" : "warning"} actions={<ActionButtons actions={run.fixes} />}>
          {error.problem} {error.next}
        </Banner>
      )}
      {request && <Request key={request.id} id={id} request={request} />}
      {summary && !isRunning && (
        <Section title="Summary">{thread ? <Markdown text={summary} /> : <p>{summary}</p>}</Section>
      )}
      {check && !isRunning && (
        <Disclosure title={`Output of ${run.checkCommand ?? "the check"}`} open={!check.passed}>
          <Output text={check.output} />
        </Disclosure>
      )}
      {hasWork && <Changes run={run} diff={diff} />}
      <OtherWork run={run} />
      {isInInbox && !isRunning && !request && !review && run.canContinue && (
        <Reply id={id} endedAt={endedAt} needsMessage={status === "done"} />
      )}
    </>
  );
}

export function RunDetail({ id, overview }: { id: string; overview: Overview }): VNode {
  const missing = (
    <>
      <Header title="Run" back={INBOX} />
      <Empty title="This run no longer exists" />
    </>
  );
  return <Loaded read={useRead("run", id)}>{(run) => (run ? <Run run={run} overview={overview} /> : missing)}</Loaded>;
}
