import { mountPage } from "#ui/mount.tsx";
import "./tasks.css";
import type { VNode } from "preact";
import { Button } from "#ui/button.tsx";
import { Header, Tabs } from "#ui/layout.tsx";
import { navigate, route } from "#ui/route.ts";
import { Loaded } from "#ui/states.tsx";
import { HooksPlace } from "./hooks.tsx";
import { Inbox } from "./inbox.tsx";
import { NewTask } from "./new-task.tsx";
import { useRead } from "./page.ts";
import { RunDetail } from "./run-detail.tsx";
import { TaskDetail } from "./task-detail.tsx";
import { TaskList } from "./task-list.tsx";

function Place(): VNode {
  const [place, name, part] = route.value;
  const read = useRead("overview");
  if (place === "new") return <NewTask key={name} template={name} />;
  if (place === "task" && name)
    return <Loaded read={read}>{(all) => <TaskDetail key={name} overview={all} name={name} part={part} />}</Loaded>;
  if (place === "inbox" && name)
    return <Loaded read={read}>{(all) => <RunDetail key={name} overview={all} id={name} />}</Loaded>;
  const tab = place === "inbox" || place === "hooks" ? place : "list";
  const tabs = [
    { id: "list", label: "Scheduled" },
    { id: "inbox", label: "Inbox", count: read.value?.inbox.length },
    { id: "hooks", label: "Hooks" },
  ];
  const header = (
    <>
      <Header
        title="Tasks"
        description={
          tab === "hooks"
            ? "A hook is a rule or a command that runs at a set point in the agent's work."
            : "A task is a prompt that runs on a schedule, and leaves its work for you to review."
        }
      >
        <Button
          kind="primary"
          icon="add"
          onClick={() => (tab === "hooks" ? navigate("hooks", "new") : navigate("new"))}
        >
          {tab === "hooks" ? "New hook" : "New task"}
        </Button>
      </Header>
      <Tabs label="Parts of this page" tabs={tabs} current={tab} />
    </>
  );
  return (
    <>
      {!(tab === "hooks" && name) && header}
      {tab === "hooks" ? (
        <HooksPlace />
      ) : (
        <Loaded read={read}>
          {(all) => (tab === "inbox" ? <Inbox overview={all} /> : <TaskList overview={all} />)}
        </Loaded>
      )}
    </>
  );
}

mountPage("tasks", Place);
