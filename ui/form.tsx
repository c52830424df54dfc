// A form on a file. The file stays the truth: the form holds only the keys that the user has changed and not yet saved.
import type { ComponentChildren, VNode } from "preact";
import { useEffect, useLayoutEffect, useRef, useState } from "preact/hooks";
import type { KeyChanges } from "#kernel/contracts/config-files";
import type { PageFailure } from "#kernel/contracts/pages";
import { Button } from "./button.tsx";
import { failureOf } from "./calls.ts";
import { isSame } from "./controls.tsx";
import { drafts, dropDraft, setEdits, storedDrafts } from "./drafts.ts";
import { Field, type FieldOptions, type Schema } from "./field.tsx";
import { Badge, Disclosure } from "./layout.tsx";
import { Failure } from "./states.tsx";

type Values = Record<string, unknown>;

export interface Form {
  id: string;
  schema: Schema;
  /** The file's values, with the user's changes on top. */
  values: Values;
  changes: KeyChanges;
  /** Undefined removes the key. */
  set(key: string, value: unknown): void;
  /** The keys that have changed in the file too. */
  conflicts: string[];
  failure?: PageFailure;
  setFailure(failure: PageFailure | undefined): void;
}

interface FormOptions {
  /** Unsaved changes are kept under this id. */
  id: string;
  schema: Schema;
  /** What the file has now, or what a new one starts with. */
  values: Values;
  /** The user may type a secret, so a reload drops the changes. */
  hasSecrets?: boolean;
}

export function useForm({ id, schema, values: saved, hasSecrets }: FormOptions): Form {
  if (!hasSecrets) storedDrafts.add(id);
  const [failure, setFailure] = useState<PageFailure>();
  const edits = Object.entries(drafts.value[id] ?? {}).filter(([key, { value }]) => !isSame(value, saved[key]));
  // The file has since got the same values.
  const isSettled = id in drafts.value && !edits.length;
  useEffect(() => (isSettled ? dropDraft(id) : undefined), [isSettled]);
  const changes = Object.fromEntries(edits.map(([key, { value }]) => [key, value ?? null]));
  return {
    id,
    schema,
    values: Object.fromEntries(Object.entries({ ...saved, ...changes }).filter(([, value]) => value !== null)),
    changes,
    set(key, value) {
      const { [key]: earlier, ...others } = drafts.peek()[id] ?? {};
      const base = earlier && !isSame(earlier.value, saved[key]) ? earlier.base : saved[key];
      setEdits(id, isSame(value, saved[key]) ? others : { ...others, [key]: { value, base } });
      if (failure?.fields?.[key]) setFailure(undefined);
    },
    conflicts: edits.filter(([key, { base }]) => !isSame(base, saved[key])).map(([key]) => key),
    failure,
    setFailure,
  };
}

export function FormField({ form, name, ...options }: FieldOptions & { form: Form; name: string }): VNode {
  const note = form.conflicts.includes(name) ? (
    <Badge tone="warning">Also changed in the file. Saving replaces that change.</Badge>
  ) : (
    options.note
  );
  return (
    <Field
      {...options}
      name={name}
      schema={form.schema.properties?.[name] ?? {}}
      value={form.values[name]}
      error={form.failure?.fields?.[name]}
      note={note}
      onChange={(value) => form.set(name, value)}
    />
  );
}

/** A field for each key of the schema that the form does not show in its own way, so that a new key needs no code. */
export function OtherFields({ form, except }: { form: Form; except: string[] }): VNode {
  const keys = Object.keys(form.schema.properties ?? {}).filter((key) => !except.includes(key));
  const set = keys.filter((key) => form.values[key] !== undefined).length;
  return (
    <Disclosure title={set ? `More options (${set} set)` : "More options"}>
      {keys.map((key) => (
        <FormField key={key} form={form} name={key} />
      ))}
    </Disclosure>
  );
}

interface FileFormProps {
  form: Form;
  /** The label of a new file's button, such as "Create agent". A new file can be saved without a change. */
  createLabel?: string;
  onSave: (changes: KeyChanges, values: Values) => Promise<unknown>;
  /** More buttons for the bar. */
  actions?: ComponentChildren;
  children: ComponentChildren;
}

export function FileForm({ form, createLabel, onSave, actions, children }: FileFormProps): VNode {
  const [isSaved, setSaved] = useState(false);
  const isSaving = useRef(false);
  const element = useRef<HTMLDivElement>(null);
  const hasChanges = Object.keys(form.changes).length > 0;
  const save = async (): Promise<void> => {
    if (isSaving.current || !(hasChanges || createLabel)) return;
    const sent = drafts.peek()[form.id] ?? {};
    isSaving.current = true;
    try {
      await onSave(form.changes, form.values);
      // What was typed in the meantime is still unsaved.
      const later = Object.entries(drafts.peek()[form.id] ?? {}).filter(
        ([key, edit]) => !createLabel && edit !== sent[key],
      );
      setEdits(
        form.id,
        Object.fromEntries(
          later.map(([key, edit]) => [key, { ...edit, base: (sent[key] ?? { value: edit.base }).value }]),
        ),
      );
      form.setFailure(undefined);
      setSaved(true);
    } catch (error) {
      const failure = failureOf(error);
      if (!failure.code.endsWith(".cancelled")) form.setFailure(failure);
      requestAnimationFrame(() => showMistake(element.current));
    } finally {
      isSaving.current = false;
    }
  };
  const discard = (): void => {
    dropDraft(form.id);
    form.setFailure(undefined);
    setSaved(false);
  };
  const saveOnKey = (event: KeyboardEvent): void => {
    if (event.key !== "s" || !(event.ctrlKey || event.metaKey) || document.querySelector("dialog[open]")) return;
    event.preventDefault();
    event.stopPropagation();
    void save();
  };
  useLayoutEffect(() => {
    addEventListener("keydown", saveOnKey, { capture: true });
    return () => removeEventListener("keydown", saveOnKey, { capture: true });
  });
  return (
    <div class="stack form" ref={element}>
      {children}
      <div class="stack save-bar">
        {form.failure && <Failure failure={form.failure} />}
        <div class="row">
          <Button kind="primary" onClick={save}>
            {createLabel ?? "Save"}
          </Button>
          {actions}
          {hasChanges && <Button onClick={discard}>Discard changes</Button>}
          <span class="muted" role="status">
            {createLabel ? "" : hasChanges ? "You have unsaved changes." : isSaved && "Saved."}
          </span>
        </div>
      </div>
    </div>
  );
}

function showMistake(form: HTMLElement | null): void {
  const field = form?.querySelector(".field-error")?.closest(".field");
  field?.closest("details")?.setAttribute("open", "");
  field?.querySelector<HTMLElement>("input, textarea, select, button")?.focus();
  field?.scrollIntoView({ block: "center" });
}
