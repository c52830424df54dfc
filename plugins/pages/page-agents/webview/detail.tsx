import type { VNode } from "preact";
import { Button } from "#ui/button.tsx";
import { openFile } from "#ui/calls.ts";
import { drafts, dropDraft } from "#ui/drafts.ts";
import { FileForm, useForm } from "#ui/form.tsx";
import { Columns, Facts, Header, Section } from "#ui/layout.tsx";
import { navigate } from "#ui/route.ts";
import { Banner, Empty, Loaded, Problems } from "#ui/states.tsx";
import type { Catalog, ListedAgent } from "../reads.ts";
import { AgentFields } from "./fields.tsx";
import { AgentBadges } from "./list.tsx";
import { act, BACK, useRead } from "./page.ts";
import { Rights } from "./rights.tsx";

interface Props {
  catalog: Catalog;
  agent: ListedAgent;
}

function AgentForm({ catalog, agent: { name, path }, values }: Props & { values: Record<string, unknown> }): VNode {
  const form = useForm({ id: path, schema: catalog.schema, values });
  return (
    <FileForm form={form} onSave={(changes) => act("change", { name, path, changes })}>
      <AgentFields form={form} catalog={catalog} name={name} />
    </FileForm>
  );
}

function OwnAgent(props: Props): VNode {
  const unreadable = <Banner>The form appears here once the file can be read. Open the file to fix it.</Banner>;
  return (
    <Loaded read={useRead("file", props.agent.path)}>
      {(values) => (values ? <AgentForm {...props} values={values} /> : unreadable)}
    </Loaded>
  );
}

function FixedAgent({ agent: { name, source } }: Props): VNode {
  const rights = useRead("rights", name);
  return (
    <Loaded read={useRead("definition", name)}>
      {({ prompt, model, tools, extends: base }) => (
        <Columns aside={<Rights read={rights} />}>
          <Banner>
            {source === "built-in"
              ? "A built-in agent cannot be changed."
              : "This agent is from a plugin, or is written in another program's format."}{" "}
            Duplicate it to get a copy that you can change here.
          </Banner>
          <Facts
            facts={[
              ["Model", model ?? "The chat's model"],
              ["Builds on", base],
            ]}
          />
          <Section title="Prompt">
            <p class="prompt">{prompt}</p>
          </Section>
          <Section title="Tools">
            <p>{tools ? tools.join(", ") || "None" : "All tools"}</p>
          </Section>
        </Columns>
      )}
    </Loaded>
  );
}

export function AgentDetail({ catalog, agent }: { catalog: Catalog; agent: ListedAgent | undefined }): VNode {
  if (!agent)
    return (
      <>
        <Header title="Agent" back={BACK} />
        <Empty icon="hubot" title="This agent no longer exists">
          Its file was removed or renamed.
        </Empty>
      </>
    );
  const { name, path, description, source, mode, isEditable, isOff } = agent;
  // The chat and a copy would get the saved agent, whose rights may differ from those that the form shows.
  const isUnsaved = path in drafts.value;
  const remove = async (): Promise<void> => {
    if (!(await act("remove", { name, path }))) return;
    dropDraft(path);
    navigate();
  };
  return (
    <>
      <Header
        title={name}
        back={BACK}
        badges={<AgentBadges agent={agent} />}
        description={isUnsaved ? "Save your changes before you try or duplicate the agent." : description}
      >
        {mode !== "subagent" && !isOff && (
          <Button icon="comment" disabled={isUnsaved} onClick={() => act("tryInChat", name)}>
            Try in chat
          </Button>
        )}
        {!isOff && (
          <Button icon="copy" disabled={isUnsaved} onClick={() => navigate("copy", name)}>
            Duplicate
          </Button>
        )}
        {source !== "built-in" && (
          <Button icon="go-to-file" onClick={() => openFile({ path })}>
            Open file
          </Button>
        )}
        {isEditable && (
          <Button icon="trash" onClick={remove}>
            Remove
          </Button>
        )}
      </Header>
      <Problems problems={catalog.problems.filter((problem) => problem.path === path)} />
      {isEditable ? <OwnAgent catalog={catalog} agent={agent} /> : <FixedAgent catalog={catalog} agent={agent} />}
    </>
  );
}
