import type { VNode } from "preact";
import { useState } from "preact/hooks";
import { Button } from "#ui/button.tsx";
import { Field } from "#ui/field.tsx";
import { FileForm, type Form, FormField, OtherFields, useForm } from "#ui/form.tsx";
import { labelOf } from "#ui/format.ts";
import { Header } from "#ui/layout.tsx";
import { NewFileFields, newFileOf } from "#ui/new-file.tsx";
import { Banner } from "#ui/states.tsx";
import type { McpView, ServerView } from "../mcp.ts";
import { ALL_SERVERS, openServer } from "./mcp-parts.tsx";
import { act } from "./page.ts";

type Kind = "local" | "remote";
type Values = Record<string, unknown>;

const KINDS: { value: Kind; label: string }[] = [
  { value: "local", label: "A program on this computer" },
  { value: "remote", label: "A server at a URL" },
];
const ONLY_FOR: Record<Kind, string[]> = {
  local: ["command", "args", "env", "cwd", "envFile"],
  remote: ["url", "headers"],
};
const LABELS: Partial<Record<string, string>> = {
  args: "Arguments",
  env: "Environment variables",
  url: "URL",
  cwd: "Working folder",
};
const SHOWN = ["name", "where", "command", "args", "env", "url", "headers", "description", "enabled"];
const SECRETS_HINT =
  "A value that looks like a secret is saved in the credential store, and ${input:NAME} is written in its place.";

const kindOf = ({ url }: { url?: unknown }): Kind => (url ? "remote" : "local");
const otherKeys = (kind: Kind): string[] => ONLY_FOR[kind === "local" ? "remote" : "local"];

interface FormProps {
  form: Form;
  /** What the entry is in its file. */
  savedKind?: Kind;
  createLabel?: string;
  onSave: (changes: Values, values: Values) => Promise<void>;
}

/** What was typed for the other kind stays in the form, in case the user goes back to it, and is not saved. */
function EntryForm({ form, savedKind, createLabel, onSave }: FormProps): VNode {
  const [chosen, setChosen] = useState<Kind>();
  const kind = chosen ?? kindOf(form.values);
  const unused = Object.fromEntries(otherKeys(kind).map((key) => [key, null]));
  const field = (name: string, more: { hint?: string; placeholder?: string } = {}): VNode => (
    <FormField key={name} form={form} name={name} label={LABELS[name]} {...more} />
  );
  const hasHidden = JSON.stringify(form.values).includes("${hidden:");
  return (
    <FileForm
      form={form}
      createLabel={createLabel}
      onSave={(changes, values) => onSave({ ...changes, ...(kind !== savedKind && unused) }, { ...values, ...unused })}
    >
      {createLabel && <NewFileFields form={form} nameHint="Its tools are called mcp__NAME__TOOL." />}
      <Field
        name="kind"
        label="Kind of server"
        schema={{}}
        options={KINDS}
        value={kind}
        onChange={(value) => setChosen(value as Kind)}
      />
      {/* Clearing the URL must not change the kind. */}
      <div class="stack" onInput={() => setChosen(kind)}>
        {kind === "local"
          ? [
              field("command", { placeholder: "npx", hint: "Only the program. It is not run through a shell." }),
              field("args", { hint: "One argument in each box, without quotes." }),
              field("env", { hint: SECRETS_HINT }),
            ]
          : [field("url", { placeholder: "https://example.com/mcp" }), field("headers", { hint: SECRETS_HINT })]}
      </div>
      {hasHidden && (
        <Banner>{"${hidden:NAME}"} stands for a secret that is written in the file. Type over it to replace it.</Banner>
      )}
      {field("description")}
      <OtherFields form={form} except={[...SHOWN, ...otherKeys(kind)]} />
    </FileForm>
  );
}

/** The state and the tools then say at once whether the entry works. A server that waits for trust is not loaded. */
const tryServer = (name: string): void => void act("connectServer", name).catch(() => undefined);

export function ServerForm({ view, server: { name, path, entry } }: { view: McpView; server: ServerView }): VNode {
  const form = useForm({ id: `mcp ${path} ${name}`, schema: view.schema, values: { ...entry }, hasSecrets: true });
  const save = async (changes: Values): Promise<void> => {
    await act("changeServer", { name, changes });
    tryServer(name);
  };
  return <EntryForm form={form} savedKind={kindOf(entry)} onSave={save} />;
}

function NewForm({ view: { schema, presets }, preset }: { view: McpView; preset?: string }): VNode {
  const form = useForm({
    id: `mcp new ${preset}`,
    schema: { ...schema, properties: { name: { type: "string" }, ...(schema.properties as object) } },
    values: preset ? { name: preset, ...presets[preset] } : {},
    hasSecrets: true,
  });
  const save = async (_: Values, values: Values): Promise<void> => {
    const server = newFileOf(values);
    await act("addServer", server);
    openServer(server.name);
    tryServer(server.name);
  };
  return <EntryForm form={form} createLabel="Add and connect" onSave={save} />;
}

export function NewServer({ view }: { view: McpView }): VNode {
  const [preset, setPreset] = useState<string>();
  return (
    <>
      <Header nested title="Add an MCP server" back={ALL_SERVERS} />
      <div class="row" role="group" aria-label="Presets">
        <span class="muted">Start from a preset:</span>
        {Object.keys(view.presets).map((name) => (
          <Button key={name} kind="link" onClick={() => setPreset(name)}>
            {name}
          </Button>
        ))}
      </div>
      <NewForm key={preset} view={view} preset={preset} />
    </>
  );
}

function linesOf(value: unknown): string[] {
  if (Array.isArray(value)) return value.map(String);
  return value instanceof Object ? Object.entries(value).map((pair) => pair.join(": ")) : [String(value)];
}

export function ServerValues({ server: { entry, plugin } }: { server: ServerView }): VNode {
  return (
    <>
      <Banner>
        {plugin
          ? "This server is part of a plugin. It is updated, disabled and removed with that plugin."
          : "This server is not in one of SleepyCode's own mcp.json files. Open its file to change it."}
      </Banner>
      {Object.entries(entry).map(([key, value]) => (
        <div key={key}>
          <strong>{LABELS[key] ?? labelOf(key)}</strong>
          {linesOf(value).map((line, index) => (
            <p key={index}>
              <code>{line}</code>
            </p>
          ))}
        </div>
      ))}
    </>
  );
}
