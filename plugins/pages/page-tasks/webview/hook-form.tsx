import type { VNode } from "preact";
import type { Hook } from "#kernel/contracts/hooks";
import { Button } from "#ui/button.tsx";
import { openFile } from "#ui/calls.ts";
import { SelectControl } from "#ui/controls.tsx";
import { dropDraft } from "#ui/drafts.ts";
import { FileForm, type Form, FormField, OtherFields, useForm } from "#ui/form.tsx";
import { labelOf } from "#ui/format.ts";
import { Header } from "#ui/layout.tsx";
import { Card, List } from "#ui/list.tsx";
import { NewFileFields, newFileOf, useFreeName } from "#ui/new-file.tsx";
import { navigate } from "#ui/route.ts";
import { Banner, Empty, Loaded, Problems } from "#ui/states.tsx";
import type { HookList } from "../hooks.ts";
import { act, useRead } from "./page.ts";

type Template = Hook & { name: string };

const BACK = { label: "All hooks", to: ["hooks"] };
const EDITS = ["edit_file", "write_file"];
const TEMPLATES: Template[] = [
  {
    name: "protect-files",
    description: "Blocks the agent's edits to some files",
    on: "before-tool",
    match: { tools: [...EDITS, "delete_file"], paths: ["package-lock.json"] },
    action: "block",
    message: "This file is protected. Do not edit it.",
  },
  {
    name: "ask-first",
    description: "Asks you before a command that contains some text",
    on: "before-tool",
    match: { tools: ["run_command"], contains: "deploy" },
    action: "ask",
  },
  {
    name: "after-edits",
    description: "Runs a command, such as a formatter, on each file that the agent edits",
    on: "after-tool",
    match: { tools: EDITS, paths: ["*.ts"] },
    run: 'npx prettier --write "$SLEEPYCODE_PATH"',
  },
  {
    name: "before-finishing",
    description: "Sends the agent back to work while a command, such as the tests, fails",
    on: "before-finish",
    run: "npm test",
  },
];
const ACTIONS = [
  { value: undefined, label: "Run a command" },
  { value: "block", label: "Block it" },
  { value: "ask", label: "Ask me" },
  { value: "warn", label: "Show a warning" },
  { value: "allow", label: "Allow it without asking" },
];
const SHOWN = ["description", "on", "match", "action", "run", "message", "claude", "gemini"];

function HookFields({ form, isNew }: { form: Form; isNew?: boolean }): VNode {
  const { action, run } = form.values;
  const events = (form.schema.properties?.on?.enum ?? []).map((value) => ({ value, label: labelOf(String(value)) }));
  const choose = (chosen: unknown): void => {
    form.set("action", chosen);
    if (chosen) form.set("run", undefined);
  };
  return (
    <>
      {isNew && <NewFileFields form={form} />}
      <FormField form={form} name="description" />
      <div class="side-by-side">
        <FormField form={form} name="on" label="When" options={events} />
        <FormField
          form={form}
          name="action"
          label="What to do"
          hint="When the hook matches."
          control={(props) => <SelectControl {...props} options={ACTIONS} onChange={choose} />}
        />
      </div>
      {(!action || run !== undefined) && (
        <FormField
          form={form}
          name="run"
          label="Command"
          hint="It runs outside the sandbox, and gets the event as JSON on standard input. If it fails, the hook blocks."
        />
      )}
      {action !== undefined && <FormField form={form} name="message" />}
      <FormField form={form} name="match" label="Only if" />
      <OtherFields form={form} except={isNew ? ["name", ...SHOWN] : SHOWN} />
    </>
  );
}

function NewHookForm({ list, template }: { list: HookList; template: Template }): VNode {
  const values = { ...template, name: useFreeName(template.name, list.items) };
  const form = useForm({ id: `new hook ${template.name}`, schema: list.schema, values, hasSecrets: true });
  return (
    <FileForm
      form={form}
      createLabel="Create hook"
      onSave={(_, all) =>
        act("createHook", newFileOf(all))
          .then(dropDraft)
          .then(() => navigate("hooks"))
      }
    >
      <HookFields form={form} isNew />
    </FileForm>
  );
}

export function NewHook({ list, template }: { list: HookList; template: string }): VNode {
  const chosen = TEMPLATES.find(({ name }) => name === template);
  return (
    <>
      <Header
        title="New hook"
        back={chosen ? { label: "Templates", to: ["hooks", "new"] } : BACK}
        description={!chosen && "Choose a starting point. You can change everything in the next step."}
      />
      {chosen ? (
        <NewHookForm list={list} template={chosen} />
      ) : (
        <List label="Templates" grid items={TEMPLATES} keyOf={({ name }) => name}>
          {({ name, description, run }) => (
            <Card
              title={labelOf(name)}
              icon={run ? "terminal" : "law"}
              description={description}
              onOpen={() => navigate("hooks", "new", name)}
            />
          )}
        </List>
      )}
    </>
  );
}

function HookForm({ list, path, values }: { list: HookList; path: string; values: Record<string, unknown> }): VNode {
  const form = useForm({ id: path, schema: list.schema, values, hasSecrets: true });
  return (
    <FileForm form={form} onSave={(changes) => act("changeHook", { path, changes })}>
      <HookFields form={form} />
    </FileForm>
  );
}

export function HookDetail({ list, path }: { list: HookList; path: string }): VNode {
  const name = list.items.find((hook) => hook.path === path)?.name;
  const file = useRead("hookFile", path);
  if (name === undefined)
    return (
      <>
        <Header title="Hook" back={BACK} />
        <Empty icon="zap" title="This hook no longer exists">
          Its file was removed or renamed.
        </Empty>
      </>
    );
  return (
    <>
      <Header title={name} back={BACK}>
        <Button icon="go-to-file" onClick={() => openFile({ path })}>
          Open file
        </Button>
        <Button icon="trash" onClick={async () => (await act("removeHook", { name, path })) && navigate("hooks")}>
          Remove
        </Button>
      </Header>
      <Problems problems={list.problems.filter((problem) => problem.path === path)} />
      <Loaded read={file}>
        {(values) =>
          values ? (
            <HookForm list={list} path={path} values={values} />
          ) : (
            <Banner>The form appears here once the file can be read. Open the file to fix it.</Banner>
          )
        }
      </Loaded>
    </>
  );
}
