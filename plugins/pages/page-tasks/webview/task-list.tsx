import type { VNode } from "preact";
import { useState } from "preact/hooks";
import { Button } from "#ui/button.tsx";
import { when } from "#ui/format.ts";
import { Card, List, matching, SearchBox } from "#ui/list.tsx";
import { navigate } from "#ui/route.ts";
import { Empty, Problems } from "#ui/states.tsx";
import type { ListedTask, Overview } from "../task-reads.ts";
import { statusOf } from "./run-card.tsx";
import { SchedulingBanner } from "./scheduling.tsx";
import { canRun, PauseButton, RunButton, TaskBadges, TrustButton } from "./task-parts.tsx";

function taskCard(task: ListedTask): VNode {
  const { name, state, description, schedule, next, lastRun } = task;
  const meta = schedule && (
    <>
      <span>{schedule}</span>
      {state === "scheduled" && <span>{next ? `Next run: ${when(next)}` : "No more runs are scheduled"}</span>}
      {lastRun && <span>{`Last run: ${when(lastRun.startedAt)}, ${statusOf(lastRun).label.toLowerCase()}`}</span>}
    </>
  );
  return (
    <Card
      title={name}
      icon={canRun(task) ? "calendar" : "warning"}
      onOpen={() => navigate("task", name)}
      badges={<TaskBadges task={task} />}
      description={description}
      meta={meta}
      actions={
        <>
          {state === "untrusted" && <TrustButton task={task} />}
          {canRun(task) && <RunButton task={task} />}
          <PauseButton task={task} />
        </>
      }
    />
  );
}

export function TaskList({ overview }: { overview: Overview }): VNode {
  const { tasks, problems } = overview;
  const [query, setQuery] = useState("");
  const onCards = new Set(tasks.filter((task) => !canRun(task)).map(({ path }) => path));
  const noTasks = (
    <Empty
      icon="calendar"
      title="There are no tasks yet"
      actions={<Button onClick={() => navigate("new")}>Choose a template</Button>}
    >
      Let SleepyCode fix failing tests or update dependencies at night. In the morning, you review the work and merge
      it.
    </Empty>
  );
  return (
    <>
      <SchedulingBanner overview={overview} />
      <Problems problems={problems.filter(({ path }) => !onCards.has(path))} />
      {tasks.length > 0 && <SearchBox label="Search tasks" value={query} onInput={setQuery} />}
      <List
        label="Tasks"
        items={matching(tasks, query, ({ name, description }) => [name, description])}
        keyOf={({ name, path }) => `${name} ${path}`}
        filter={query}
        empty={tasks.length ? <p class="muted">No task matches your search.</p> : noTasks}
      >
        {taskCard}
      </List>
    </>
  );
}
