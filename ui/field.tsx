// A labelled control, chosen by the value's JSON Schema.
import type { ComponentChildren, VNode } from "preact";
import { useId, useRef, useState } from "preact/hooks";
import type { SettingSchema } from "#kernel/contracts/settings";
import { failureOf } from "./calls.ts";
import {
  type ControlProps,
  isSame,
  JsonControl,
  ListControl,
  MapControl,
  NumberControl,
  type Option,
  SelectControl,
  TextControl,
} from "./controls.tsx";
import { labelOf } from "./format.ts";

export type Schema = SettingSchema;

export interface FieldOptions {
  /** By default, the key in words. */
  label?: string;
  /** By default, the schema's description. */
  hint?: ComponentChildren;
  /** Shown after the label, such as where the value comes from. */
  note?: ComponentChildren;
  /** The choices of a drop-down list. Include one with an undefined value if the key may be left out. */
  options?: Option[];
  /** Makes a text box this many lines high. */
  lines?: number;
  placeholder?: string;
  disabled?: boolean;
  /** Replaces the control that the schema suggests. */
  control?: (props: ControlProps) => VNode;
}

interface FieldProps extends FieldOptions {
  name: string;
  schema: Schema;
  value: unknown;
  error?: string;
  onChange: ControlProps["onChange"];
}

const isObject = (value: unknown): value is Record<string, unknown> =>
  !!value && typeof value === "object" && !Array.isArray(value);
const isText = (schema: unknown): boolean => isObject(schema) && schema.type === "string";

function optionsOf(schema: Schema): Option[] | undefined {
  const values = schema.enum ?? (schema.type === "boolean" ? [true, false] : undefined);
  const options = values?.map((value) => ({
    value,
    label: value === true ? "On" : value === false ? "Off" : labelOf(String(value)),
  }));
  return options && (schema.default === undefined ? [{ value: undefined, label: "Default" }, ...options] : options);
}

function Control({
  schema,
  options = optionsOf(schema),
  lines,
  ...props
}: ControlProps & Pick<FieldProps, "schema" | "options" | "lines">): VNode {
  const [type] = [schema.type].flat();
  const { value, onChange, attributes } = props;
  if (options) return <SelectControl {...props} value={value ?? schema.default} options={options} />;
  if (type === "string") return <TextControl {...props} lines={lines} />;
  if (type === "number" || type === "integer") return <NumberControl {...props} />;
  if (type === "array" && isText(schema.items)) return <ListControl {...props} />;
  const entries = value ?? {};
  if (type !== "object" || !isObject(entries)) return <JsonControl {...props} />;
  if (!schema.properties)
    return isText(schema.additionalProperties) ? <MapControl {...props} /> : <JsonControl {...props} />;
  const change = (key: string, item: unknown, isFinal: boolean): void => {
    const kept = Object.entries({ ...entries, [key]: item }).filter(([, each]) => each !== undefined);
    onChange(kept.length ? Object.fromEntries(kept) : undefined, isFinal);
  };
  return (
    <div class="stack nested" id={attributes.id} role="group" aria-label={props.label}>
      {Object.entries(schema.properties).map(([key, inner]) => (
        <Field
          key={key}
          name={key}
          schema={inner}
          value={entries[key]}
          disabled={attributes.disabled}
          onChange={(item, isFinal) => change(key, item, isFinal)}
        />
      ))}
    </div>
  );
}

export function Field({ name, schema, value, error, onChange, ...shown }: FieldProps): VNode {
  const {
    label = labelOf(name),
    hint = schema.description,
    note,
    options,
    lines,
    placeholder,
    disabled,
    control,
  } = shown;
  const id = useId();
  const attributes = {
    id,
    "aria-describedby": `${id}-hint`,
    "aria-invalid": error ? true : undefined,
    disabled,
    placeholder,
  };
  const props = { attributes, label, value, onChange };
  return (
    <div class="field" data-name={name}>
      <div class="row">
        <label for={id}>{label}</label>
        {note}
      </div>
      <p class="muted" id={`${id}-hint`}>
        {hint}
      </p>
      {control ? control(props) : <Control {...props} schema={schema} options={options} lines={lines} />}
      {error && (
        <p class="field-error" role="alert">
          {error}
        </p>
      )}
    </div>
  );
}

/** A field that saves by itself: a choice at once, and text on Enter or when the focus leaves. */
export function SchemaField({
  onSave,
  ...props
}: Omit<FieldProps, "onChange" | "error"> & { onSave: (value: unknown) => Promise<unknown> }): VNode {
  const [unsaved, setUnsaved] = useState<{ value: unknown }>();
  const [error, setError] = useState<string>();
  const sent = useRef<object | undefined>(undefined);
  const save = async (edit = unsaved): Promise<void> => {
    if (!edit || edit === sent.current) return;
    const isSaving = sent.current !== undefined;
    sent.current = edit;
    try {
      if (isSaving || !isSame(edit.value, props.value)) await onSave(edit.value);
      setError(undefined);
      setUnsaved((latest) => (latest === edit ? undefined : latest));
    } catch (failed) {
      setError(failureOf(failed).text);
    } finally {
      if (sent.current === edit) sent.current = undefined;
    }
  };
  const change: ControlProps["onChange"] = (value, isFinal) => {
    const edit = { value };
    setUnsaved(edit);
    if (isFinal) void save(edit);
  };
  return (
    <div
      onFocusOut={({ currentTarget, relatedTarget }) =>
        currentTarget.contains(relatedTarget as Node | null) || void save()
      }
      onKeyDown={({ key, target }) => key === "Enter" && target instanceof HTMLInputElement && void save()}
    >
      <Field {...props} value={unsaved ? unsaved.value : props.value} error={error} onChange={change} />
      {unsaved && !error && !sent.current && (
        <p class="unsaved muted">Not saved yet. It is saved when you leave the field.</p>
      )}
    </div>
  );
}
