// Applies a tool's declared view to one result. Plugins supply both, so anything unexpected falls back to plain text.
import type { ToolDisplay } from "#kernel/contracts/tools";
import type { ToolDisplays } from "#kernel/contracts/chat";
import type { Activity } from "./transcript.ts";

export const MAX_CHARACTERS = 50_000;
export const MAX_ROWS = 200;
const MAX_COLUMNS = 12;
const MAX_CELL_CHARACTERS = 300;
const TERMINAL_ESCAPES = /\x1b\[[0-?]*[ -/]*[@-~]/g;
/** `path:line`, as grep and compilers print it. */
const LOCATION = /^((?:[a-z]:)?[^\s:]+):(\d+)(?::\d+(?=:|$))?(?::\s*(.*))?$/i;

type View = NonNullable<ToolDisplay["view"]>;

/** A link if it has a `path`, and otherwise only text. */
export interface FileLine {
  path?: string;
  line?: number;
  text?: string;
}

/** `omitted` counts the rows beyond the limit. */
export type ResultContent =
  | { type: "text" | "terminal" | "markdown" | "diff"; text: string }
  | { type: "code"; text: string; language: string }
  | { type: "files"; lines: FileLine[]; omitted: number }
  | { type: "table"; headings: string[]; rows: string[][]; omitted: number };

const isObject = (value: unknown): value is Record<string, unknown> =>
  typeof value === "object" && value !== null && !Array.isArray(value);
const clipped = (text: string, limit: number): string => (text.length > limit ? `${text.slice(0, limit)}…` : text);
const withoutEscapes = (text: string): string => text.replace(TERMINAL_ESCAPES, "").trimEnd();
const cellOf = (value: unknown): string =>
  clipped(typeof value === "string" ? value : JSON.stringify(value ?? undefined) || "", MAX_CELL_CHARACTERS);

export function displayOf({ tool, display }: Activity, displays: ToolDisplays | undefined): ToolDisplay {
  const own = display ?? displays?.declared.find(({ name }) => name === tool);
  return { icon: own?.icon ?? displays?.prefixes.find(({ prefix }) => tool.startsWith(prefix))?.icon, view: own?.view };
}

/** Where some lines are locations, the rest are context. Otherwise each line without spaces is a path. */
function linesOfText(text: string): FileLine[] {
  const lines = text.split(/\r?\n/).map((line) => ({ line, location: LOCATION.exec(line) }));
  const hasLocations = lines.some(({ location }) => location);
  return lines.map(({ line, location }) => {
    if (location) return { path: location[1], line: Number(location[2]), text: location[3] };
    return !hasLocations && /^\S+$/.test(line) ? { path: line } : { text: line };
  });
}

function lineOfItem(item: unknown): FileLine {
  if (typeof item === "string") return { path: item };
  if (!isObject(item) || typeof item.path !== "string") return { text: cellOf(item) };
  return {
    path: item.path,
    line: Number.isInteger(item.line) ? Number(item.line) : undefined,
    text: cellOf(item.text),
  };
}

function filesOf(data: unknown): ResultContent | undefined {
  const all = typeof data === "string" ? linesOfText(data) : Array.isArray(data) ? data.map(lineOfItem) : [];
  if (!all.some(({ path }) => path)) return undefined;
  const lines = all.slice(0, MAX_ROWS).map(({ path, line, text }) => ({
    path: path && clipped(path, MAX_CELL_CHARACTERS),
    line: line && line > 0 ? line : undefined,
    text: cellOf(text),
  }));
  return { type: "files", lines, omitted: all.length - lines.length };
}

function parsed(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch {
    return undefined;
  }
}

function tableOf(data: unknown, declared: unknown): ResultContent | undefined {
  const all = typeof data === "string" ? parsed(data) : data;
  if (!Array.isArray(all) || !all.every(isObject) || !all[0]) return undefined;
  const columns: Record<string, unknown>[] = (
    Array.isArray(declared) ? declared.filter(isObject) : Object.keys(all[0]).map((key) => ({ key }))
  ).slice(0, MAX_COLUMNS);
  const rows = all.slice(0, MAX_ROWS).map((row) => columns.map(({ key }) => cellOf(row[cellOf(key)])));
  if (!rows.flat().some(Boolean)) return undefined;
  const headings = columns.map(({ key, title }) => cellOf(title ?? key));
  return { type: "table", headings, rows, omitted: all.length - rows.length };
}

function contentOf({ type, language, columns }: View, data: unknown, { effects }: Activity): ResultContent | undefined {
  if (type === "files") return filesOf(data);
  if (type === "table") return tableOf(data, columns);
  if (typeof data !== "string" || !data) return undefined;
  const text = clipped(withoutEscapes(data), MAX_CHARACTERS);
  if (type !== "code") return ["text", "terminal", "markdown", "diff"].includes(type) ? { type, text } : undefined;
  const extension = /\.(\w+)$/.exec(effects.find((effect) => effect.kind === "file.read")?.path ?? "")?.[1];
  return { type, text, language: cellOf(language ?? extension) };
}

/** Whether the call is drawn as terminal output, with its exit code and duration below. */
export function isTerminal({ effects }: Activity, view: View | undefined): boolean {
  return view ? view.type === "terminal" : effects.some(({ kind }) => kind === "command");
}

export function resultContents(activity: Activity, view: View | undefined): ResultContent[] {
  const { status, details, output } = activity;
  const terminal = isTerminal(activity, view);
  const note = terminal && details?.exitNote;
  // The line below terminal output already shows the exit code.
  const text = withoutEscapes(
    typeof note === "string" && note && output.endsWith(note) ? output.slice(0, -note.length) : output,
  );
  const plain: ResultContent[] = text
    ? [{ type: terminal ? "terminal" : "text", text: clipped(text, MAX_CHARACTERS) }]
    : [];
  // A call that was refused, or that threw, has only a message.
  const hasResult = status === "done" || (status === "failed" && details !== undefined);
  const content = view && hasResult && contentOf(view, view.from ? details?.[view.from] : text, activity);
  if (!content) return plain;
  return view.from && status === "failed" ? [content, ...plain] : [content];
}
