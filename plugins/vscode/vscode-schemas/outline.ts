// Where the cursor is in a YAML file that is half written, and so cannot be parsed. Block style only.

/** Represents a list item in a path. */
export const ITEM = "-";

export interface CursorContext {
  /** The keys above the cursor's line. */
  path: string[];
  /** The key on its line, when the cursor is past the colon. */
  key?: string;
  /** The keys that the same mapping has on other lines. */
  siblings: string[];
}

interface Step {
  column: number;
  name: string;
}

function stepsOf(line: string): Step[] {
  const [, lead = "", key] = /^\uFEFF?( *(?:- +)*)(?:([\w$.-]+):(?: |$))?/.exec(line) ?? [];
  // A dash may be in its key's own column, and is still below it.
  const items = [...lead.matchAll(/-/g)].map(({ index }) => ({ column: index + 0.5, name: ITEM }));
  return [...items, { column: lead.length, name: key ?? "" }];
}

/** `lines[row]` is cut off at the cursor. */
export function cursorContextAt(lines: string[], row: number): CursorContext {
  let stack: Step[] = [];
  const keys: { parent: Step | undefined; name: string }[] = [];
  let own: Step[] = [];
  for (const [index, line] of lines.entries()) {
    if (index !== row && /^\s*(#|$)/.test(line)) continue;
    for (const step of stepsOf(line)) stack = [...stack.filter(({ column }) => column < step.column), step];
    if (index === row) own = stack;
    else keys.push({ parent: stack.at(-2), name: stack.at(-1)?.name ?? "" });
  }
  return {
    path: own.slice(0, -1).map(({ name }) => name),
    key: own.at(-1)?.name || undefined,
    siblings: keys.filter(({ parent, name }) => name && parent === own.at(-2)).map(({ name }) => name),
  };
}
