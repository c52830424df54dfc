import type { VNode } from "preact";
import type { AgentFile } from "#kernel/contracts/agents";
import { dropDraft } from "#ui/drafts.ts";
import { FileForm, useForm } from "#ui/form.tsx";
import { Header } from "#ui/layout.tsx";
import { Card, List } from "#ui/list.tsx";
import { NewFileFields, newFileOf, useFreeName } from "#ui/new-file.tsx";
import { navigate } from "#ui/route.ts";
import { Loaded } from "#ui/states.tsx";
import type { Catalog } from "../reads.ts";
import { AgentFields } from "./fields.tsx";
import { act, BACK, useRead } from "./page.ts";

function NewForm({ catalog, name, file }: { catalog: Catalog; name: string; file: AgentFile }): VNode {
  const free = useFreeName(name, catalog.items);
  const form = useForm({ id: `new ${name}`, schema: catalog.schema, values: { name: free, ...file } });
  const create = async (): Promise<void> => {
    const path = await act("create", newFileOf(form.values));
    dropDraft(path);
    navigate("file", path);
  };
  return (
    <FileForm form={form} createLabel="Create agent" onSave={create}>
      <AgentFields form={form} catalog={catalog}>
        <NewFileFields form={form} />
      </AgentFields>
    </FileForm>
  );
}

export function NewAgent({ catalog, template }: { catalog: Catalog; template: string }): VNode {
  const chosen = catalog.templates.find(({ name }) => name === template);
  if (chosen)
    return (
      <>
        <Header title={`New agent: ${chosen.title}`} back={{ label: "Templates", to: ["new"] }} />
        <NewForm catalog={catalog} name={chosen.name} file={chosen.file} />
      </>
    );
  return (
    <>
      <Header
        title="New agent"
        back={BACK}
        description="Choose a starting point. You can change everything in the next step."
      />
      <List label="Templates" grid items={catalog.templates} keyOf={({ name }) => name}>
        {({ name, title, file }) => (
          <Card title={title} icon="hubot" description={file.description} onOpen={() => navigate("new", name)} />
        )}
      </List>
    </>
  );
}

export function CopiedAgent({ catalog, name }: { catalog: Catalog; name: string }): VNode {
  return (
    <>
      <Header title={`Copy of ${name}`} back={BACK} />
      <Loaded read={useRead("definition", name)}>
        {(file) => <NewForm catalog={catalog} name={`my-${name.replace(/[^\w-]+/g, "-")}`} file={file} />}
      </Loaded>
    </>
  );
}
