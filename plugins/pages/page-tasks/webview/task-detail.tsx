import type { VNode } from "preact";
import { useState } from "preact/hooks";
import { Button } from "#ui/button.tsx";
import { openFile } from "#ui/calls.ts";
import { FileForm, useForm } from "#ui/form.tsx";
import { Header, Tabs } from "#ui/layout.tsx";
import { List } from "#ui/list.tsx";
import { navigate } from "#ui/route.ts";
import { Banner, Empty, Loaded, Problems } from "#ui/states.tsx";
import type { ListedRun } from "../listed-run.ts";
import type { ShownTest } from "../task-acts.ts";
import type { ListedTask, Overview, TaskFile } from "../task-reads.ts";
import { act, ALL_TASKS, navigateAfter, useRead } from "./page.ts";
import { RunCard } from "./run-card.tsx";
import { SchedulingBanner } from "./scheduling.tsx";
import { TaskFields } from "./task-fields.tsx";
import { canRun, PauseButton, RunButton, TaskBadges, TrustButton } from "./task-parts.tsx";
import { TestResult } from "./test-result.tsx";

interface Props {
  overview: Overview;
  part?: string;
}

const TABS = [
  { id: "definition", label: "Definition" },
  { id: "history", label: "History" },
];
const historyCard = (run: ListedRun): VNode => <RunCard run={run} inHistory />;

function History({ name }: { name: string }): VNode {
  const empty = <Empty icon="history" title="This task has not run yet" />;
  return (
    <Loaded read={useRead("history", name)}>
      {(runs) => (
        <List label="History" items={runs} keyOf={({ id }) => id} empty={empty}>
          {historyCard}
        </List>
      )}
    </Loaded>
  );
}

/** Why the task would not start by itself. */
function Obstacles({ overview, task }: { overview: Overview; task: ListedTask }): VNode {
  const { state, path, paused, description } = task;
  if (state === "untrusted")
    return (
      <Banner tone="warning" actions={<TrustButton task={task} />}>
        {description}
      </Banner>
    );
  return (
    <>
      <Problems problems={overview.problems.filter((problem) => problem.path === path)} />
      {state === "paused" && <Banner tone="warning">The task is paused: {paused}</Banner>}
      {state === "off" && (
        <Banner
          actions={
            <Button onClick={() => act("change", { path, changes: { enabled: null } })}>Turn on the schedule</Button>
          }
        >
          The task runs only when you start it, because {paused}
        </Banner>
      )}
      {state === "scheduled" && <SchedulingBanner overview={overview} onlyTrouble />}
    </>
  );
}

function Task({ overview, part, task, file }: Props & { task: ListedTask; file: TaskFile }): VNode {
  const { name, path, source } = task;
  const { schema, values, isEditable } = file;
  const form = useForm({ id: path, schema, values: values ?? {} });
  const isUnsaved = !!values && Object.keys(form.changes).length > 0;
  // A result is shown only while the file is as it was tested.
  const version = JSON.stringify(values);
  const [tested, setTested] = useState<{ test: ShownTest; version?: string }>();
  const test = async (): Promise<void> => {
    setTested(undefined);
    setTested({ test: await act("test", name), version });
  };
  const definition = values ? (
    <FileForm form={form} onSave={(changes) => act("change", { path, changes })}>
      <TaskFields form={form} hasDir={source === "user"} />
    </FileForm>
  ) : (
    <Banner>
      {isEditable
        ? "The form appears here once the file can be read. Open the file to fix it."
        : "This task comes from a plugin, so it cannot be changed here."}
    </Banner>
  );
  const about = isUnsaved ? "Save your changes before you test or run the task." : task.schedule;
  return (
    <>
      <Header title={name} back={ALL_TASKS} badges={<TaskBadges task={task} />} description={about}>
        {canRun(task) && (
          <>
            <Button icon="beaker" disabled={isUnsaved} onClick={test}>
              Test now
            </Button>
            <RunButton task={task} disabled={isUnsaved} />
          </>
        )}
        <PauseButton task={task} />
        <Button icon="go-to-file" onClick={() => openFile({ path })}>
          Open file
        </Button>
        {isEditable && (
          <Button icon="trash" onClick={() => navigateAfter(act("remove", name).then((isDone) => isDone && []))}>
            Remove
          </Button>
        )}
      </Header>
      <Obstacles overview={overview} task={task} />
      {tested && tested.version === version && <TestResult test={tested.test} onClose={() => setTested(undefined)} />}
      <Tabs
        label="Parts of this task"
        tabs={TABS}
        current={part ?? "definition"}
        onSelect={(id) => navigate("task", name, id)}
      />
      {part === "history" ? <History name={name} /> : definition}
    </>
  );
}

export function TaskDetail({ name, ...props }: Props & { name: string }): VNode {
  const task = props.overview.tasks.find((each) => each.name === name);
  const read = useRead("file", task?.path ?? "", { skip: !task });
  if (task) return <Loaded read={read}>{(file) => <Task {...props} task={task} file={file} />}</Loaded>;
  return (
    <>
      <Header title={name} back={ALL_TASKS} />
      <Empty icon="calendar" title="This task no longer exists">
        Its file was removed or renamed.
      </Empty>
    </>
  );
}
