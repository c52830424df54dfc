import { codeOf, messageOf, SleepyError } from "#kernel/api";
import type { Agent } from "#kernel/contracts/agents";
import type { EventData, RunOutcome } from "#kernel/contracts/events";
import type { Run } from "#kernel/contracts/runs";
import { type Session, SESSIONS } from "#kernel/contracts/sessions";
import type { SettingOverrides } from "#kernel/contracts/settings";
import type { ToolContext } from "#kernel/contracts/tools";
import { installDependencies, runsCommands } from "./dependencies.ts";
import { openTaskWorkspace } from "./task-workspace.ts";
import type { Task } from "./task.ts";

type TaskResult = Pick<EventData["subagent-end"], "status" | "text">;

const RECREATED =
  "Your worktree was removed, and has been made again from the latest commit. Read a file again before you edit it.";

export const depthOf = (run: Run): number => (run.parent ? depthOf(run.parent) + 1 : 0);

/** A call that was paused for an approval runs again, and then finds each task where the log left it. */
export async function runTask(task: Task, call: ToolContext): Promise<TaskResult> {
  const { run, callId } = call;
  const own = run.thread.activeEvents.filter(
    (event) =>
      (event.type === "subagent" || event.type === "subagent-end") &&
      event.callId === callId &&
      event.index === task.index,
  );
  const ended = own.find((event) => event.type === "subagent-end");
  if (ended) return ended;
  const end = await work(
    task,
    call,
    own.find((event) => event.type === "subagent"),
  ).catch((error: unknown): TaskResult => {
    if (codeOf(error) === "paused.approval" || run.signal.aborted) throw error;
    return { status: "failed", text: messageOf(error) };
  });
  return run.log.append({ type: "subagent-end", callId, index: task.index, ...end });
}

async function work(task: Task, call: ToolContext, earlier?: EventData["subagent"]): Promise<TaskResult> {
  const { run, callId } = call;
  const { index, agent } = task;
  const continued = earlier ?? task.follows;
  const opened = await openTaskWorkspace(task, run, continued?.worktree);
  try {
    const sessions = await opened.workspace.get(SESSIONS);
    const options = { parent: run, overrides: overridesFor(agent, run) };
    const session = continued ? sessions.open(continued.thread, options) : sessions.create(options);
    if (!earlier)
      run.log.append({
        type: "subagent",
        callId,
        index,
        agent: agent.name,
        color: agent.color,
        thread: session.thread.id,
        worktree: opened.worktree,
      });
    const created = opened.isNew ? opened.worktree?.name : undefined;
    const problem = created && runsCommands(agent) && (await installDependencies(created, session, call));
    const notes = [created && continued && RECREATED, problem].filter(Boolean).join("\n");
    const attachments = [
      { label: "Your worktree", text: notes, automatic: true },
      { label: "Since your last answer", text: undosSince(task, run), automatic: true },
    ].filter(({ text }) => text);
    const stop = session.onEvent((event) => {
      if (event.type === "tool-start") call.output(`${agent.name} ${index + 1}: ${event.title}\n`);
    });
    const outcome = await session
      .send(
        earlier
          ? { kind: "resume" }
          : { kind: "prompt", text: task.prompt, attachments: attachments.length ? attachments : undefined },
      )
      .finally(stop);
    if (outcome.error?.code === "paused.approval") throw new SleepyError(outcome.error);
    return {
      status: outcome.status,
      text: [
        answerOf(session, outcome),
        problem && problem.split("\n", 1)[0]?.replace(/:$/, "."),
        await opened.finish(),
      ]
        .filter(Boolean)
        .join("\n"),
    };
  } finally {
    await opened.close();
  }
}

/** Only the parent was told of them. They do not touch a worktree. */
function undosSince({ follows, isolated }: Task, { thread: { activeEvents } }: Run): string {
  if (!follows || isolated) return "";
  return activeEvents
    .flatMap((event) => (event.seq > follows.seq && event.type === "reminder" && event.aboutUndo ? event.text : []))
    .join("\n");
}

function overridesFor(agent: Agent, run: Run): SettingOverrides {
  const isDeepest = depthOf(run) + 1 >= run.settings.get("maxSubagentDepth");
  return {
    agent: agent.name,
    ...(isDeepest && { disabledTools: [...run.settings.get("disabledTools"), "spawn_subagents"] }),
  };
}

function answerOf({ thread }: Session, { status, error }: RunOutcome): string {
  // What it said before the last prompt answered an earlier question.
  const last = thread.activeEvents.findLast(({ type }) => type === "assistant" || type === "user");
  const said = last?.type === "assistant" ? last.text.trim() : "";
  return status === "done"
    ? said
    : [`The subagent did not finish. ${error?.problem ?? "It was stopped."}`, said].join("\n").trim();
}
