import type { VNode } from "preact";
import { SchemaField } from "#ui/field.tsx";
import { labelOf } from "#ui/format.ts";
import { Badge } from "#ui/layout.tsx";
import { Card, List } from "#ui/list.tsx";
import { Banner, Empty, FileButton, Loaded } from "#ui/states.tsx";
import type { ProfileCommand, ProfileView } from "../profiles.ts";
import { act, useRead } from "./page.ts";
import { Override, Source } from "./source.tsx";

function CommandField({ name, action, command, saved, source }: ProfileCommand & { name: string }): VNode {
  const save = (line?: unknown): Promise<void> =>
    act("setProfileCommand", { name, action, line: line as string | undefined });
  const note = (
    <Source
      label={`${action} command of ${name}`}
      sources={source ? [source] : []}
      otherwise={command ? "Detected" : "Not detected"}
      onReset={saved === undefined ? undefined : () => save()}
    />
  );
  return (
    <div class="setting">
      <SchemaField
        name={action}
        label={labelOf(action)}
        schema={{ type: "string" }}
        value={saved ?? command}
        note={note}
        onSave={save}
      />
      <Override>{!!saved && saved !== command && "This command applies only after you trust the folder."}</Override>
    </div>
  );
}

function ProfileCard({ name, path, packageManager, problem, commands }: ProfileView): VNode {
  return (
    <Card
      title={name}
      badges={
        <>
          {packageManager && <Badge>{packageManager}</Badge>}
          <FileButton path={path} />
        </>
      }
    >
      {problem && <Banner tone="error">{problem}</Banner>}
      <div class="commands">
        {commands.map((command) => (
          <CommandField key={command.action} name={name} {...command} />
        ))}
      </div>
    </Card>
  );
}

export function Profiles(): VNode {
  return (
    <>
      <p class="muted">
        The agent uses these commands to run, test and check each project in this folder. They are detected from the
        project's files. Your changes are saved in this project's settings.
      </p>
      <Loaded read={useRead("profiles")}>
        {(profiles) => (
          <List
            label="Execution profiles"
            items={profiles ?? []}
            keyOf={({ name }) => name}
            empty={
              <Empty icon="run-all" title={profiles ? "No project was detected" : "Profiles are off"}>
                {profiles
                  ? "This folder has no project manifest, such as package.json."
                  : "The plugin profiles is disabled."}
              </Empty>
            }
          >
            {(profile) => <ProfileCard {...profile} />}
          </List>
        )}
      </Loaded>
    </>
  );
}
