import type { VNode } from "preact";
import { useRef } from "preact/hooks";
import type { AgentTool, ToolKind } from "#kernel/contracts/agents";
import type { Form } from "#ui/form.tsx";
import { Icon } from "#ui/icon.tsx";
import { Badge, Section } from "#ui/layout.tsx";
import { Loading } from "#ui/states.tsx";
import { isChecked, type ToolLists, withTool } from "./tool-lists.ts";

const KINDS: Record<ToolKind, string> = {
  read: "Read and search",
  edit: "Edit files",
  run: "Run commands",
  web: "Use the web",
  other: "Git, subagents, MCP servers and others",
};

/** The file may have any value here. */
const listOf = (value: unknown): string[] | undefined => (value === undefined ? undefined : [value].flat().map(String));

interface GroupProps {
  title: string;
  tools: AgentTool[];
  lists: ToolLists;
  onChange: (tools: AgentTool[], isOn: boolean) => void;
}

function Group({ title, tools, lists, onChange }: GroupProps): VNode {
  const usable = tools.filter(({ blocked }) => !blocked);
  const { length } = usable.filter(({ name }) => isChecked(lists, name));
  return (
    <div class="tool-group">
      <input
        type="checkbox"
        aria-label={title}
        checked={length > 0 && length === usable.length}
        indeterminate={length > 0 && length < usable.length}
        disabled={!usable.length}
        onInput={() => onChange(usable, length < usable.length)}
      />
      <details>
        <summary>
          {title}
          <span class="muted">
            {length} of {tools.length}
          </span>
          <Icon name="chevron-right" />
        </summary>
        {tools.map((tool) => (
          <label key={tool.name} class="tool">
            <input
              type="checkbox"
              checked={!tool.blocked && isChecked(lists, tool.name)}
              disabled={!!tool.blocked}
              onInput={(event) => onChange([tool], event.currentTarget.checked)}
            />
            <code>{tool.name}</code>
            <span class="muted">{tool.blocked ?? tool.description.split(/(?<=\.)\s/)[0]}</span>
          </label>
        ))}
      </details>
    </div>
  );
}

export function ToolBoxes({ form, tools: fresh }: { form: Form; tools: AgentTool[] | undefined }): VNode {
  // The boxes stay while another field has a mistake.
  const last = useRef(fresh);
  const tools = (last.current = fresh ?? last.current);
  const lists = { tools: listOf(form.values.tools), disallowedTools: listOf(form.values.disallowedTools) };
  const change = (changed: AgentTool[], isOn: boolean): void => {
    const known = tools?.map(({ name }) => name) ?? [];
    // A list of what is forbidden would let the agent have the next tool that a plugin adds.
    const start =
      !isOn && changed.length > 1 && !lists.tools ? { tools: known.filter((name) => isChecked(lists, name)) } : lists;
    const next = changed.reduce<ToolLists>((so, { name }) => withTool(so, name, isOn, known), start);
    for (const key of ["tools", "disallowedTools"] as const) form.set(key, next[key]);
  };
  const mayEditNothing =
    listOf(form.values.editPaths)?.length === 0 &&
    tools?.some(({ name, kind }) => kind === "edit" && isChecked(lists, name));
  const hasConflict = form.conflicts.some((key) => key in lists);
  return (
    <Section
      title="Tools"
      description={mayEditNothing && 'It can edit nothing until you change "Files that it may edit" below.'}
      actions={hasConflict && <Badge tone="warning">Also changed in the file. Saving replaces that change.</Badge>}
    >
      {tools ? (
        <div class="tool-groups">
          {Object.entries(KINDS).map(([kind, title]) => (
            <Group
              key={kind}
              title={title}
              tools={tools.filter((tool) => tool.kind === kind)}
              lists={lists}
              onChange={change}
            />
          ))}
        </div>
      ) : (
        <Loading />
      )}
    </Section>
  );
}
