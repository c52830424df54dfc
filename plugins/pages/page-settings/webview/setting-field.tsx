import type { VNode } from "preact";
import { MODE_CHOICES } from "#kernel/contracts/approval-modes";
import type { SavedIn } from "#kernel/contracts/setting-sources";
import { Button } from "#ui/button.tsx";
import { isSame } from "#ui/controls.tsx";
import { type FieldOptions, SchemaField } from "#ui/field.tsx";
import { labelOf } from "#ui/format.ts";
import type { SettingView } from "../setting-view.ts";
import { act } from "./page.ts";
import { Override, Source } from "./source.tsx";

export type SettingFieldProps = FieldOptions & { view: SettingView; where: SavedIn };

/** For the settings whose schema does not say enough. */
const LOOKS: Partial<Record<string, FieldOptions>> = {
  approvalMode: { options: MODE_CHOICES },
  customInstructions: { lines: 4 },
  sandbox: {
    hint: "Which commands run in the sandbox, where they can write only to this project and reach few hosts.",
    options: [
      { value: undefined, label: "In auto mode" },
      { value: true, label: "In every mode" },
      { value: false, label: "Off" },
    ],
  },
};

function textOf(value: unknown, { options }: FieldOptions): string {
  const label = options?.find((option) => isSame(option.value, value))?.label;
  if (typeof value === "boolean") return label ?? (value ? "On" : "Off");
  return label ?? ([value].flat().map(String).join(", ") || "empty");
}

function warningOf({ view, where, ...options }: SettingFieldProps): string | undefined {
  if (where === "workspace" && view.schema["x-scope"] === "user") return undefined;
  if (where === "workspace" && view.isIgnored) return "This value applies only after you trust the folder.";
  const layer = view.overriddenBy[where];
  if (layer && view.saved[where] === undefined) return `A change here has no effect for now, because of ${layer}.`;
  return layer && `The value in use is "${textOf(view.value, options)}", from ${layer}, which has higher priority.`;
}

export function SettingField(props: SettingFieldProps): VNode {
  const { view, where, ...options } = { ...LOOKS[props.view.key], ...props };
  const { key, saved, sources, isFileOnly } = view;
  const label = options.label ?? labelOf(key);
  const schema = options.options?.some(({ value }) => value === undefined)
    ? { ...view.schema, default: undefined }
    : view.schema;
  const isLocked = where === "workspace" && schema["x-scope"] === "user";
  // A list shows only this file's entries, so that saving does not copy those of another.
  const inherited = schema.type === "array" || schema.type === "object" ? undefined : (view.value ?? schema.default);
  const save = (value?: unknown): Promise<void> => act("saveSetting", { key, value, where });
  const inFile: FieldOptions["control"] = ({ attributes: { id } }) => (
    <div class="row" id={id}>
      <Button
        kind="link"
        label={`Edit in the settings file: ${label}`}
        disabled={isLocked}
        onClick={() => act("openSettingsFile", { where, key })}
      >
        Edit in the settings file
      </Button>
      {view.value !== undefined && <span class="muted">({textOf(view.value, {})})</span>}
    </div>
  );
  const canReset = saved[where] !== undefined && !isFileOnly;
  return (
    <div class="setting">
      <SchemaField
        {...options}
        name={key}
        schema={schema}
        label={label}
        value={saved[where] ?? inherited}
        disabled={isLocked}
        control={isFileOnly ? inFile : options.control}
        note={
          <>
            <Source label={label} sources={sources} onReset={canReset ? () => save() : undefined} />
            {options.note}
          </>
        }
        onSave={save}
      />
      {isLocked && <p class="muted">A project cannot set this. Choose "For me" to change it.</p>}
      <Override>{warningOf({ view, where, ...options })}</Override>
    </div>
  );
}
