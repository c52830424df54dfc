import type { VNode } from "preact";
import type { ResultPart, ResultTable } from "#kernel/contracts/commands";
import type { CommandOutput } from "#kernel/contracts/chat";
import { ActionButtons } from "./action-buttons.tsx";
import { Diff } from "../diff.tsx";
import { Icon } from "../icon.tsx";

const STATUS_ICONS: Partial<Record<string, string>> = { ok: "pass", warning: "warning", error: "error" };
/** Spaces that line up columns, which only a fixed-width font keeps. */
const ALIGNED = /[^\s.] {2,}\S/;

const isTexts = (value: unknown): boolean => Array.isArray(value) && value.every((each) => typeof each === "string");

/** Parts also come from users' JavaScript, which has no type checks. */
function isPart(part: ResultPart | undefined): boolean {
  return typeof part === "string" || (Array.isArray(part?.rows) && [part.headings ?? [], ...part.rows].every(isTexts));
}

/** A row as its name with the other cells below, because columns do not fit in a sidebar. */
function Entry({ cells, table }: { cells: string[]; table: ResultTable }): VNode {
  const { headings, nameColumn = 0, statusColumn = -1 } = table;
  const status = cells[statusColumn];
  const others = cells
    .map((cell, column) => ({ value: cell.trim(), heading: headings?.[column] }))
    .filter(({ value }, column) => value && column !== nameColumn && column !== statusColumn);
  return (
    <li>
      {status && (
        <span role="img" aria-label={status} title={status}>
          <Icon name={STATUS_ICONS[status] ?? "circle-slash"} />
        </span>
      )}
      <div>
        <strong>{cells[nameColumn]}</strong>
        {headings ? (
          <ul class="values">
            {others.map(({ heading, value }, index) => (
              <li key={index}>
                <span class="muted">{heading}</span> {value}
              </li>
            ))}
          </ul>
        ) : (
          <p class="muted">{others.map(({ value }) => value).join(" · ")}</p>
        )}
      </div>
    </li>
  );
}

function Part({ part }: { part: ResultPart }): VNode | null {
  if (typeof part === "string") return part ? <p>{part}</p> : null;
  return (
    <ul class="entries">
      {part.rows.map((cells, index) => (
        <Entry key={index} cells={cells} table={part} />
      ))}
    </ul>
  );
}

function Body({ text, format, parts: given }: CommandOutput): VNode {
  const parts = Array.isArray(given) && given.every(isPart) ? given : undefined;
  if (format === "diff" && /^@@/m.test(text)) return <Diff text={text} whole />;
  return (
    <div class="result-body" tabIndex={0}>
      {!parts && (format === "verbatim" || ALIGNED.test(text)) ? (
        <pre>{text}</pre>
      ) : (
        (parts ?? [text]).map((part, index) => <Part key={index} part={part} />)
      )}
    </div>
  );
}

export function CommandResultCard({ output }: { output: CommandOutput }): VNode {
  return (
    <div class="card command-result" role="group" aria-label={output.title}>
      <h2>{output.title}</h2>
      {output.text && <Body {...output} />}
      <ActionButtons of={[output]} />
    </div>
  );
}
