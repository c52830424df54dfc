// Reads front matter that is not valid YAML one key at a time, so that a stray colon costs nothing else.
import { isDeepStrictEqual } from "node:util";
import { parse } from "yaml";
import { fold } from "#kernel/api";

export interface Block {
  key: string;
  /** From 0, within the header. */
  index: number;
  text: string;
}

const KEY = /^["']?([A-Za-z_][\w-]*)["']?[ \t]*:(?=\s|$|[[{"'])/;
const PROSE = new Set(["name", "title", "description", "whentouse", "argumenthint", "summary"]);
/** Lines of a quoted dialogue look like keys. */
const SPEAKERS = new Set(["user", "assistant", "context", "commentary", "example", "examples"]);

/** Undefined when it is not a valid YAML map. */
export function parseMap(text: string): Record<string, unknown> | undefined {
  try {
    const value: unknown = parse(text, { logLevel: "error", merge: true, maxAliasCount: 100 }) ?? {};
    return typeof value === "object" && !Array.isArray(value) ? (value as Record<string, unknown>) : undefined;
  } catch {
    return undefined;
  }
}

export function blocksOf(header: string): Block[] {
  const blocks: Block[] = [];
  const margin = /^[ \t]*(?=[^\s#])/m.exec(header)?.[0] ?? "";
  for (const [index, indented] of header.split("\n").entries()) {
    const line = indented.startsWith(margin) ? indented.slice(margin.length) : indented;
    const [key, last] = [KEY.exec(line)?.[1], blocks.at(-1)];
    if (key && !(last && PROSE.has(fold(last.key)) && SPEAKERS.has(fold(key)))) blocks.push({ key, index, text: line });
    else if (last) last.text += `\n${line}`;
  }
  return blocks;
}

function valueOf({ key, text }: Block): { value: unknown } | undefined {
  const spaced = text.replace(KEY, "$1: ").replace(/^\t+/gm, (tabs) => "  ".repeat(tabs.length));
  // A bare asterisk starts an alias in YAML, but its writer meant "anything".
  const starred = spaced
    .replace(/^(\s+)(\*[^\s:]*|\*):/gm, '$1"$2":')
    .replace(/(: +|- |[[,] *)\*(?= *(?:$|[,\]]))/gm, '$1"*"');
  const parsed = parseMap(spaced) ?? parseMap(starred);
  const isProse = PROSE.has(fold(key));
  if (parsed && Object.keys(parsed).length === 1 && !(isProse && typeof parsed[key] === "object"))
    return { value: parsed[key] };
  if (!isProse) return undefined;
  const raw = text
    .replace(KEY, "")
    .replace(/^ *[|>][+-]? *\n/, "")
    .replace(/^[ \t]+/gm, "")
    .trim();
  return { value: /^(["'])([\s\S]*)\1$/.exec(raw)?.[2] ?? raw };
}

export function salvage(blocks: Block[]): { data: Record<string, unknown>; unreadable: string[] } {
  const data = new Map<string, unknown>();
  const unreadable = new Set<string>();
  for (const block of blocks) {
    const { key } = block;
    const read = valueOf(block);
    // Of two values for one key, either may be the limit that was meant.
    const conflicts = read && data.has(key) && !PROSE.has(fold(key)) && !isDeepStrictEqual(data.get(key), read.value);
    if (!read || conflicts) unreadable.add(key);
    else if (!data.has(key)) data.set(key, read.value);
  }
  return { data: Object.fromEntries([...data].filter(([key]) => !unreadable.has(key))), unreadable: [...unreadable] };
}
