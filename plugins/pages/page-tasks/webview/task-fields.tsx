import type { ComponentChildren, VNode } from "preact";
import { useState } from "preact/hooks";
import { MODE_CHOICES } from "#kernel/contracts/approval-modes";
import { type ControlProps, SelectControl } from "#ui/controls.tsx";
import { type Form, FormField, OtherFields } from "#ui/form.tsx";
import { Columns, Section } from "#ui/layout.tsx";
import { Loaded } from "#ui/states.tsx";
import { useRead } from "./page.ts";
import { SCHEDULE_KEYS, SchedulePicker } from "./schedule-picker.tsx";

const LIMITS = { maxCost: "Cost (USD)", maxSteps: "Steps", maxMinutes: "Minutes" };
const SHOWN = [
  ...SCHEDULE_KEYS,
  ...Object.keys(LIMITS),
  "name",
  "description",
  "prompt",
  "timezone",
  "setup",
  "check",
  "approval",
  "worktree",
  "trustedCommands",
];
const PLACES = [
  { value: undefined, label: "In a copy, if this is a git repository" },
  { value: true, label: "Always in a copy" },
  { value: false, label: "Directly in my folder" },
];
const SETUPS = [
  { value: undefined, label: "Install the dependencies" },
  { value: false, label: "Do nothing" },
  { value: "", label: "Run a command" },
];

function Setup(props: ControlProps): VNode {
  const { value, onChange } = props;
  // The empty box must stay, though an empty command is not saved.
  const [wantsCommand, setWantsCommand] = useState(false);
  const hasCommand = typeof value === "string" || (wantsCommand && value === undefined);
  const change = (next: unknown): void => {
    setWantsCommand(typeof next === "string");
    onChange(next === "" ? undefined : next, false);
  };
  return (
    <div class="row picker">
      <SelectControl
        {...props}
        options={SETUPS}
        value={hasCommand ? "" : value === false ? value : undefined}
        onChange={change}
      />
      {hasCommand && (
        <input
          type="text"
          aria-label="Setup command"
          spellcheck={false}
          value={value ?? ""}
          onInput={(event) => change(event.currentTarget.value)}
        />
      )}
    </div>
  );
}

/** Only a task in the SleepyCode home folder can name the folder that it works in. */
export function TaskFields({
  form,
  hasDir,
  children,
}: {
  form: Form;
  hasDir?: boolean;
  children?: ComponentChildren;
}): VNode {
  const { name: _name, description: _description, prompt: _prompt, ...values } = form.values;
  const preview = useRead("preview", values, { debounceMs: 50 });
  const aside = (
    <Loaded read={preview}>
      {({ grants, budget }) => (
        <>
          <Section title="What a run may do">
            {grants.map((text) => (
              <p key={text}>{text}</p>
            ))}
          </Section>
          <Section title="What it may spend">
            <p>{budget}</p>
          </Section>
        </>
      )}
    </Loaded>
  );
  return (
    <Columns aside={aside}>
      {children}
      <FormField form={form} name="description" hint="" />
      <FormField form={form} name="prompt" lines={3} />
      <Section title="Schedule">
        <SchedulePicker form={form} preview={preview.value} />
      </Section>
      <Section title="Before and after the work">
        <FormField
          form={form}
          name="setup"
          hint="What prepares the copy of the repository."
          control={(props) => <Setup {...props} />}
        />
        <FormField form={form} name="check" />
      </Section>
      <Section title="Permissions">
        <div class="side-by-side">
          <FormField
            form={form}
            name="approval"
            label="Approval mode"
            hint=""
            options={[{ value: undefined, label: "As in the settings" }, ...MODE_CHOICES]}
          />
          <FormField form={form} name="worktree" label="Where it works" hint="" options={PLACES} />
        </div>
        <FormField form={form} name="trustedCommands" />
      </Section>
      <Section title="Limits of one run">
        <div class="limits">
          {Object.entries(LIMITS).map(([name, label]) => (
            <FormField key={name} form={form} name={name} label={label} hint="" placeholder="Default" />
          ))}
        </div>
      </Section>
      <OtherFields form={form} except={hasDir || form.values.dir ? SHOWN : ["dir", ...SHOWN]} />
    </Columns>
  );
}
