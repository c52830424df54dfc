// Edits JSON text. jsonc-parser's own edits delete or move the comments beside the value that they change.
import { isDeepStrictEqual } from "node:util";
import {
  applyEdits,
  createScanner,
  findNodeAtLocation,
  getNodeValue,
  modify,
  type Node,
  parseTree,
} from "jsonc-parser";
import { isRecord } from "./records.ts";

type Keys = (string | number)[];

const formattingOptions = { insertSpaces: true, tabSize: 2 };
const endOf = (node: Node): number => node.offset + node.length;

function nodeAt(text: string, keys: Keys): Node | undefined {
  const root = parseTree(text, [], { allowTrailingComma: true });
  return root && findNodeAtLocation(root, keys);
}

/** Changes only the entries of an object or list that differ, so that the comments between them stay. */
export function withValue(text: string, keys: Keys, value: unknown): string {
  const node = nodeAt(text, keys);
  if (value === undefined) return node ? without(text, node.parent?.type === "property" ? node.parent : node) : text;
  const before: unknown = node && structuredClone(getNodeValue(node));
  if (isDeepStrictEqual(before, value)) return text;
  if (isRecord(before) && isRecord(value))
    return Object.keys({ ...before, ...value }).reduce(
      (edited, key) => withValue(edited, [...keys, key], Object.hasOwn(value, key) ? value[key] : undefined),
      text,
    );
  if (Array.isArray(before) && Array.isArray(value)) return withItems(text, keys, before, value);
  const parent = node ? undefined : nodeAt(text, keys.slice(0, -1));
  return (
    (parent && appendedAfterComment(text, parent, keys.at(-1), value)) ??
    applyEdits(text, modify(text, keys, value, { formattingOptions }))
  );
}

function withItems(original: string, keys: Keys, before: unknown[], items: unknown[]): string {
  let [text, kept] = [original, 0];
  const isEditedInPlace = before.length === items.length;
  for (const item of isEditedInPlace ? [] : before) {
    if (isDeepStrictEqual(item, items[kept])) kept++;
    else text = withValue(text, [...keys, kept], undefined);
  }
  for (let index = kept; index < items.length; index++) text = withValue(text, [...keys, index], items[index]);
  return text;
}

function commaAfter(text: string, node: Node): number | undefined {
  const scanner = createScanner(text, true);
  scanner.setPosition(endOf(node));
  scanner.scan();
  return text[scanner.getTokenOffset()] === "," ? scanner.getTokenOffset() : undefined;
}

/** Removes an entry and one comma, and its line if nothing else is on it. */
function without(text: string, entry: Node): string {
  const siblings = entry.parent?.children ?? [];
  const previous = siblings[siblings.indexOf(entry) - 1];
  const own = commaAfter(text, entry);
  const comma = own ?? (previous && commaAfter(text, previous));
  const cut = (start: number, end: number): string =>
    comma !== undefined && comma >= start && comma < end
      ? text.slice(start, comma) + text.slice(comma + 1, end)
      : text.slice(start, end);
  const [head, tail] = [cut(0, entry.offset), cut(endOf(entry), text.length)];
  const startsLine = /\n[ \t]*$/.test(head);
  if (startsLine && /^[ \t]*\r?\n/.test(tail)) return head.replace(/[ \t]*$/, "") + tail.replace(/^.*\r?\n/, "");
  return startsLine || own !== undefined ? head + tail.replace(/^[ \t]+/, "") : head.replace(/[ \t]+$/, "") + tail;
}

/** Undefined if the last entry has no comment on its line. */
function appendedAfterComment(
  text: string,
  parent: Node,
  key: Keys[number] | undefined,
  value: unknown,
): string | undefined {
  const last = parent.children?.at(-1);
  const [rest, comma] =
    (last && /^[ \t]*(,?)[ \t]*(?:\/\/.*|\/\*(?:(?!\*\/).)*\*\/[ \t]*(?=\r?\n))/.exec(text.slice(endOf(last)))) ?? [];
  if (!last || !rest || (!comma && commaAfter(text, last) !== undefined)) return undefined;
  const indent = /^[ \t]*/.exec(text.slice(text.lastIndexOf("\n", last.offset) + 1))?.[0] ?? "";
  const name = parent.type === "object" ? `${JSON.stringify(key)}: ` : "";
  const lineStart = (text.includes("\r\n") ? "\r\n" : "\n") + indent;
  const entry = `\n${name}${JSON.stringify(value, null, 2)}${comma}`.replaceAll("\n", lineStart);
  return text.slice(0, endOf(last)) + (comma ? "" : ",") + rest + entry + text.slice(endOf(last) + rest.length);
}
