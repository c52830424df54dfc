import type { VNode } from "preact";
import { useState } from "preact/hooks";
import type { TaskPreview } from "#kernel/contracts/tasks";
import { type ControlProps, SelectControl } from "#ui/controls.tsx";
import { type Form, FormField } from "#ui/form.tsx";
import { cronOf, EVERY_NIGHT, type Repeat, type Repeating, repeatingOf } from "./repeats.ts";

type Kind = Repeat | "every" | "at" | "cron";

export const SCHEDULE_KEYS = ["cron", "every", "at"] as const;
const KINDS: Record<Kind, string> = {
  daily: "Every day",
  weekdays: "Monday to Friday",
  weekly: "Every week",
  monthly: "Every month",
  every: "At an interval",
  at: "Once",
  cron: "Custom cron line",
};
const WEEKDAYS = ["Monday", "Tuesday", "Wednesday", "Thursday", "Friday", "Saturday", "Sunday"].map(
  (label, index) => [String((index + 1) % 7), label] as const,
);
/** Later days are missing from some months. */
const DAYS = [
  ...Array.from({ length: 28 }, (_, index) => [`${index + 1}`, `day ${index + 1}`] as const),
  ["L", "the last day"] as const,
];
const UNITS = ["minute", "hour", "day", "week"];
const ZONES = [
  { value: undefined, label: "This computer's time zone" },
  ...[...new Set(["UTC", ...Intl.supportedValuesOf("timeZone")])].map((value) => ({ value, label: value })),
];

interface PartProps {
  label: string;
  value: string;
  onChange: (value: string) => void;
}

function Choice({ label, value, onChange, choices }: PartProps & { choices: (readonly [string, string])[] }): VNode {
  return (
    <select aria-label={label} value={value} onInput={(event) => onChange(event.currentTarget.value)}>
      {choices.map(([key, text]) => (
        <option key={key} value={key}>
          {text}
        </option>
      ))}
    </select>
  );
}

/** While a date or a number is half typed, the browser gives no value. The schedule then stays as it was. */
function Box({ label, value, onChange, type }: PartProps & { type: "time" | "datetime-local" | "number" }): VNode {
  const [isEmpty, setEmpty] = useState(false);
  const onInput = ({ currentTarget }: { currentTarget: HTMLInputElement }): void => {
    setEmpty(!currentTarget.value);
    if (currentTarget.value) onChange(currentTarget.value);
  };
  const shared = { "aria-label": label, value: isEmpty ? "" : value, onInput, onBlur: () => setEmpty(false) };
  return type === "number" ? (
    <input {...shared} type="number" class="number" min={1} />
  ) : (
    <input {...shared} type={type} />
  );
}

function Text({ label, value, onChange }: PartProps): VNode {
  return (
    <input
      type="text"
      aria-label={label}
      spellcheck={false}
      value={value}
      onInput={(event) => onChange(event.currentTarget.value)}
    />
  );
}

function Times({ parts, onChange }: { parts: Repeating; onChange: (cron: string) => void }): VNode {
  const set = (key: keyof Repeating) => (value: string) => onChange(cronOf({ ...parts, [key]: value }));
  return (
    <>
      {(parts.repeat === "weekly" || parts.repeat === "monthly") && "on"}
      {parts.repeat === "weekly" && (
        <Choice label="Weekday" choices={WEEKDAYS} value={parts.weekday} onChange={set("weekday")} />
      )}
      {parts.repeat === "monthly" && (
        <Choice label="Day of the month" choices={DAYS} value={parts.day} onChange={set("day")} />
      )}
      <span class="row">
        at
        <Box type="time" label="Time of day" value={parts.time} onChange={set("time")} />
      </span>
    </>
  );
}

function Interval({ value, onChange }: Omit<PartProps, "label">): VNode {
  const [, amount, letters = ""] = /^(-?[\d.]+) ?([a-z]+?)s?$/.exec(value) ?? [];
  const unit = UNITS.find((each) => each.startsWith(letters));
  // Text that the user has begun to edit stays text.
  const [isText] = useState(!amount || !unit);
  if (isText || !amount || !unit) return <Text label="Interval" value={value} onChange={onChange} />;
  const set = (number: string, name: string): void => onChange(`${number} ${name}${number === "1" ? "" : "s"}`);
  const choices = UNITS.map((each) => [each, `${each}s`] as const);
  return (
    <>
      <span>of</span>
      <Box type="number" label="Interval" value={amount} onChange={(next) => set(next, unit)} />
      <Choice label="Unit" choices={choices} value={unit} onChange={(next) => set(amount, next)} />
    </>
  );
}

function Moment({ value, onChange }: Omit<PartProps, "label">): VNode {
  const props = { label: "Date and time", onChange: (next: string) => onChange(next.replace(/(?<=\d)T/, " ")) };
  return /^\d{4}-\d\d-\d\d[T ]\d\d:\d\d$/.test(value) ? (
    <Box {...props} type="datetime-local" value={value.replace(" ", "T")} />
  ) : (
    <Text {...props} value={value} />
  );
}

function Picker({ form, attributes, label, value, onChange }: ControlProps & { form: Form }): VNode {
  const [isCustom, setCustom] = useState(false);
  const { cron, every, at } = form.values;
  const parts = repeatingOf(cron);
  const kind: Kind = every !== undefined ? "every" : at !== undefined ? "at" : (!isCustom && parts?.repeat) || "cron";
  const choose = (next: Kind): void => {
    const usual = parts ?? EVERY_NIGHT;
    const tomorrow = new Date(Date.now() + 86_400_000).toLocaleDateString("sv");
    const chosen: Record<string, unknown> =
      next === "every"
        ? { every: "6 hours" }
        : next === "at"
          ? { at: `${tomorrow} ${usual.time}` }
          : { cron: next === "cron" ? (cron ?? cronOf(usual)) : cronOf({ ...usual, repeat: next }) };
    setCustom(next === "cron");
    for (const key of SCHEDULE_KEYS) form.set(key, chosen[key]);
  };
  const text = { value: typeof value === "string" ? value : "", onChange: (next: string) => onChange(next, false) };
  const options = Object.entries(KINDS).map(([key, words]) => ({ value: key, label: words }));
  const typeLine = (line: string): void => (setCustom(true), text.onChange(line));
  return (
    <div class="row picker">
      <SelectControl
        attributes={attributes}
        label={label}
        options={options}
        value={kind}
        onChange={(next) => choose(next as Kind)}
      />
      {kind === "every" && <Interval {...text} />}
      {kind === "at" && <Moment {...text} />}
      {kind === "cron" && <Text label="Cron line" value={text.value} onChange={typeLine} />}
      {parts?.repeat === kind && <Times parts={parts} onChange={text.onChange} />}
    </div>
  );
}

function NextRuns({ cron, preview: { schedule, mistakes } }: { cron: unknown; preview: TaskPreview }): VNode {
  if (!schedule) return <p class="field-error">{[...SCHEDULE_KEYS, "timezone"].map((key) => mistakes[key])}</p>;
  return (
    <>
      <p class="row">
        {schedule.words}
        {typeof cron === "string" && <code title="The cron line">{cron}</code>}
      </p>
      <p class="muted">
        {schedule.next.length
          ? `Next runs: ${schedule.next.join(" · ")}`
          : "This time has passed, so the task will not run."}
      </p>
    </>
  );
}

export function SchedulePicker({ form, preview }: { form: Form; preview?: TaskPreview }): VNode {
  const key = (["every", "at"] as const).find((each) => form.values[each] !== undefined) ?? "cron";
  return (
    <>
      <FormField form={form} name={key} label="Repeat" hint="" control={(props) => <Picker {...props} form={form} />} />
      <FormField form={form} name="timezone" label="Time zone" hint="" options={ZONES} />
      <div class="next-runs" role="status" aria-label="Next runs">
        {preview && <NextRuns cron={form.values.cron} preview={preview} />}
      </div>
    </>
  );
}
