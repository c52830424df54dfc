import type { VNode } from "preact";
import type { JsonSchema } from "#kernel/contracts/problems";
import type { TaskTemplate } from "#kernel/contracts/tasks";
import { dropDraft } from "#ui/drafts.ts";
import { FileForm, FormField, useForm } from "#ui/form.tsx";
import { Header } from "#ui/layout.tsx";
import { Card, List } from "#ui/list.tsx";
import { newFileOf } from "#ui/new-file.tsx";
import { navigate } from "#ui/route.ts";
import { Loaded } from "#ui/states.tsx";
import { act, ALL_TASKS, useRead } from "./page.ts";
import { TaskFields } from "./task-fields.tsx";

function NewForm({
  template: { id, title, name, values },
  schema,
}: {
  template: TaskTemplate;
  schema: JsonSchema;
}): VNode {
  const form = useForm({ id: `new ${id}`, schema, values: { ...values, name } });
  const create = async (): Promise<void> => {
    const file = newFileOf(form.values);
    dropDraft(await act("create", file));
    navigate("task", file.name);
  };
  return (
    <>
      <Header title={`New task: ${title}`} back={{ label: "Templates", to: ["new"] }} />
      <FileForm form={form} createLabel="Create task" onSave={create}>
        <TaskFields form={form}>
          <FormField form={form} name="name" hint="Letters, digits, _ and -." />
        </TaskFields>
      </FileForm>
    </>
  );
}

function templateCard({ id, title, icon, description }: TaskTemplate): VNode {
  return <Card title={title} icon={icon} description={description} onOpen={() => navigate("new", id)} />;
}

export function NewTask({ template }: { template?: string }): VNode {
  // Read once, so that the free name does not change under the user.
  const read = useRead("templates", undefined, { once: true });
  const chosen = read.value?.items.find(({ id }) => id === template);
  if (chosen && read.value) return <NewForm template={chosen} schema={read.value.schema} />;
  if (template && !read.result) return <Loaded read={read}>{() => null}</Loaded>;
  return (
    <>
      <Header
        title="New task"
        back={ALL_TASKS}
        description="Choose a job. It is filled in with this project's commands, and you can change it in the next step."
      />
      <Loaded read={read}>
        {({ items }) => (
          <List label="Templates" grid items={items} keyOf={({ id }) => id}>
            {templateCard}
          </List>
        )}
      </Loaded>
    </>
  );
}
