// One control for each kind of value that a JSON Schema describes.
import type { VNode } from "preact";
import { useRef, useState } from "preact/hooks";
import { Button } from "./button.tsx";

export interface ControlProps {
  /** What the field's label and hint refer to. */
  attributes: {
    id: string;
    "aria-describedby"?: string;
    "aria-invalid"?: boolean;
    disabled?: boolean;
    placeholder?: string;
  };
  label: string;
  value: unknown;
  /** `isFinal` is false while the user is typing. Undefined means that the value is not set. */
  onChange: (value: unknown, isFinal: boolean) => void;
}

export const isSame = (a: unknown, b: unknown): boolean => JSON.stringify(a ?? null) === JSON.stringify(b ?? null);

/** Keeps what the user typed, such as "0." or an empty row, for as long as it means the present value. */
function useTyped<Typed>(
  { value, onChange }: ControlProps,
  typedOf: (value: unknown) => Typed,
  valueOf: (typed: Typed) => unknown,
): [Typed, (typed: Typed, isFinal?: boolean) => void] {
  const [last, setLast] = useState<{ typed: Typed }>();
  const type = (typed: Typed, isFinal = false): void => {
    setLast({ typed });
    onChange(valueOf(typed), isFinal);
  };
  const isCurrent = last && [value, valueOf(typedOf(value))].some((each) => isSame(valueOf(last.typed), each));
  return [isCurrent ? last.typed : typedOf(value), type];
}

const textOf = (value: unknown): string => (typeof value === "string" ? value : (JSON.stringify(value) ?? ""));

export function TextControl({ attributes, value, onChange, lines }: ControlProps & { lines?: number }): VNode {
  const onInput = ({ currentTarget }: { currentTarget: { value: string } }): void =>
    onChange(currentTarget.value || undefined, false);
  const text = textOf(value);
  // A one-line box would drop the line breaks.
  const rows = useRef(lines);
  if (text.includes("\n")) rows.current ??= 3;
  return rows.current ? (
    <textarea {...attributes} rows={rows.current} value={text} onInput={onInput} />
  ) : (
    <input {...attributes} type="text" spellcheck={false} value={text} onInput={onInput} />
  );
}

/** Text that is not a number is passed on as it is, so that the schema's own message explains the mistake. */
export function NumberControl(props: ControlProps): VNode {
  const [text, type] = useTyped(props, textOf, (typed) =>
    typed.trim() ? (Number.isFinite(Number(typed)) ? Number(typed) : typed) : undefined,
  );
  return (
    <input
      {...props.attributes}
      type="text"
      class="number"
      inputMode="decimal"
      value={text}
      onInput={(event) => type(event.currentTarget.value)}
    />
  );
}

export function JsonControl(props: ControlProps): VNode {
  const parse = (typed: string): unknown => {
    try {
      return typed.trim() ? JSON.parse(typed) : undefined;
    } catch {
      return typed;
    }
  };
  const [text, type] = useTyped(props, (value) => JSON.stringify(value, null, 2) ?? "", parse);
  return (
    <textarea
      placeholder="JSON"
      {...props.attributes}
      class="code"
      rows={2}
      spellcheck={false}
      value={text}
      onInput={(event) => type(event.currentTarget.value)}
    />
  );
}

export interface Option {
  value: unknown;
  label: string;
}

export function SelectControl({ attributes, value, onChange, options }: ControlProps & { options: Option[] }): VNode {
  const all = options.some((option) => isSame(option.value, value))
    ? options
    : [...options, { value, label: textOf(value) }];
  const { placeholder: _, ...rest } = attributes;
  return (
    <select
      {...rest}
      onInput={(event) => onChange(all[event.currentTarget.selectedIndex]?.value, true)}
      value={String(all.findIndex((option) => isSame(option.value, value)))}
    >
      {all.map(({ label }, index) => (
        <option key={index} value={index}>
          {label}
        </option>
      ))}
    </select>
  );
}

/** Rows of text boxes: one box to a row for a list, and two for names with values. */
function Rows({
  attributes: { id, disabled, placeholder },
  label,
  columns,
  rows,
  onChange,
}: Pick<ControlProps, "attributes" | "label"> & {
  columns: string[];
  rows: string[][];
  onChange: (rows: string[][], isFinal?: boolean) => void;
}): VNode {
  const list = useRef<HTMLDivElement>(null);
  const focus = (selector: string): void =>
    void requestAnimationFrame(() => list.current?.querySelector<HTMLElement>(selector)?.focus());
  return (
    <div class="rows" ref={list} id={id} role="group" aria-label={label}>
      {rows.map((row, index) => (
        <div key={index} class="line">
          {columns.map((column, at) => (
            <input
              key={at}
              type="text"
              spellcheck={false}
              disabled={disabled}
              aria-label={`${label}: ${column.toLowerCase()} ${index + 1}`}
              placeholder={columns.length > 1 ? column : placeholder}
              value={row[at]}
              onInput={(event) => onChange(rows.with(index, row.with(at, event.currentTarget.value)))}
            />
          ))}
          <Button
            kind="quiet"
            icon="close"
            disabled={disabled}
            label={`Remove ${row[0] || "this row"}`}
            onClick={() => {
              onChange(rows.toSpliced(index, 1), true);
              focus(":scope > button");
            }}
          />
        </div>
      ))}
      <Button
        icon="add"
        disabled={disabled}
        label={`Add to ${label}`}
        onClick={() => {
          onChange([...rows, columns.map(() => "")]);
          focus(".line:last-of-type input");
        }}
      >
        Add
      </Button>
    </div>
  );
}

const filled = (rows: string[][]): string[][] | undefined => {
  const kept = rows.filter(([first]) => first?.trim());
  return kept.length ? kept : undefined;
};

export function ListControl(props: ControlProps): VNode {
  const [rows, type] = useTyped(
    props,
    (value) => [value ?? []].flat().map((item) => [textOf(item)]),
    (typed) => filled(typed)?.flat(),
  );
  return <Rows {...props} columns={["Item"]} rows={rows} onChange={type} />;
}

export function MapControl(props: ControlProps): VNode {
  const valueOf = (typed: string[][]): unknown => {
    const entries = filled(typed)?.map(([key = "", text]) => [key.trim(), text] as const);
    return entries && Object.fromEntries(entries);
  };
  const [rows, type] = useTyped(
    props,
    (value) => Object.entries(value ?? {}).map(([key, text]) => [key, textOf(text)]),
    valueOf,
  );
  return <Rows {...props} columns={["Name", "Value"]} rows={rows} onChange={type} />;
}
