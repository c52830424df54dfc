import type { ComponentChildren, VNode } from "preact";
import { useState } from "preact/hooks";
import { MODE_CHOICES } from "#kernel/contracts/approval-modes";
import { type ControlProps, ListControl, SelectControl } from "#ui/controls.tsx";
import { type Form, FormField, OtherFields } from "#ui/form.tsx";
import { Columns } from "#ui/layout.tsx";
import type { Catalog } from "../reads.ts";
import { useRead } from "./page.ts";
import { Rights } from "./rights.tsx";
import { ToolBoxes } from "./tools.tsx";

const SHOWN = [
  "description",
  "prompt",
  "extends",
  "model",
  "approval",
  "editPaths",
  "tools",
  "promptFile",
  "writtenTools",
];
const TIERS = ["light", "medium", "heavy"].map((value) => ({ value, label: `The ${value} tier` }));
const optionOf = (value: string): { value: string; label: string } => ({ value, label: value });
const PATH_CHOICES = [
  { value: "all", label: "Any file" },
  { value: "some", label: "Only these paths" },
  { value: "none", label: "No files" },
];

/** A missing list means all files, and an empty one means none. */
function EditPaths(props: ControlProps): VNode {
  const [isListing, setListing] = useState(false);
  const { value, onChange, attributes } = props;
  const hasPaths = [value ?? []].flat().length > 0;
  const choice = value === undefined ? "all" : hasPaths || isListing ? "some" : "none";
  const choose = (chosen: unknown): void => {
    setListing(chosen === "some");
    onChange(chosen === "all" ? undefined : [], true);
  };
  const list = (paths: unknown): void => {
    setListing(true);
    onChange(paths ?? [], false);
  };
  return (
    <>
      <SelectControl {...props} options={PATH_CHOICES} value={choice} onChange={choose} />
      {choice === "some" && (
        <ListControl
          {...props}
          label="Paths"
          attributes={{ ...attributes, id: `${attributes.id}-list`, placeholder: "docs/**" }}
          onChange={list}
        />
      )}
    </>
  );
}

interface Props {
  form: Form;
  catalog: Catalog;
  /** Of an agent that exists. */
  name?: string;
  children?: ComponentChildren;
}

export function AgentFields({ form, catalog, name, children }: Props): VNode {
  // The prompt gives no rights, and may still be empty.
  const rights = useRead("rights", { ...form.values, name, description: undefined, prompt: "-" }, { debounceMs: 30 });
  const models = useRead("models", undefined, { once: true }).value ?? [];
  const bases = catalog.items
    .filter((agent) => !agent.isOff && agent.name !== name)
    .map((agent) => optionOf(agent.name));
  return (
    <Columns aside={<Rights read={rights} isUnsaved={!!name && Object.keys(form.changes).length > 0} />}>
      {children}
      <FormField form={form} name="description" />
      <FormField
        form={form}
        name="prompt"
        lines={5}
        hint={
          form.values.extends
            ? "It is added after the prompt of the agent that this one builds on."
            : "The agent's instructions."
        }
      />
      <div class="side-by-side">
        <FormField
          form={form}
          name="model"
          hint="Unless you choose one in the chat."
          options={[{ value: undefined, label: "The chat's model" }, ...TIERS, ...models.map(optionOf)]}
        />
        <FormField
          form={form}
          name="extends"
          label="Builds on"
          hint="Its prompt and limits apply too."
          options={[{ value: undefined, label: "No other agent" }, ...bases]}
        />
      </div>
      <ToolBoxes form={form} tools={rights.value?.tools} />
      <FormField
        form={form}
        name="editPaths"
        label="Files that it may edit"
        hint="Globs from the project's root, such as docs/**. A leading ! excludes files."
        control={(props) => <EditPaths {...props} />}
      />
      <FormField
        form={form}
        name="approval"
        label="Approval mode"
        options={[{ value: undefined, label: "As in the settings" }, ...MODE_CHOICES]}
      />
      <OtherFields form={form} except={name ? SHOWN : ["name", ...SHOWN]} />
    </Columns>
  );
}
