// Changes top-level keys in YAML text. Only the lines of those keys are written again, because the library would also
// change the layout of the others.
import { isDeepStrictEqual } from "node:util";
import {
  Document,
  isMap,
  isNode,
  isScalar,
  isSeq,
  Lexer,
  type Node,
  Pair,
  parseDocument,
  type YAMLMap,
  type YAMLSeq,
} from "yaml";
import { fold, isRecord, prepareYaml } from "#kernel/api";
import type { KeyChanges } from "#kernel/contracts/config-files";

const STYLE = { lineWidth: 0, flowCollectionPadding: false } as const;

const parse = (text: string): Document => parseDocument(text, { merge: true });
const keyOf = ({ key }: Pair): string => String(isScalar(key) ? key.value : key);

/** People vary the letter case of keys. */
const pairOf = (map: YAMLMap, key: string): Pair | undefined =>
  map.items.find((pair) => keyOf(pair) === key) ?? map.items.find((pair) => fold(keyOf(pair)) === fold(key));

/** The lines above a removed item may be about something else, such as an item that is commented out. */
function passOnComment(removed: Node, before: Node[], list: YAMLSeq): void {
  if (!removed.commentBefore) return;
  const next = before.slice(before.indexOf(removed)).find((node) => list.items.includes(node));
  const joined = (later?: string | null): string => [removed.commentBefore, later].filter(Boolean).join("\n");
  if (next) next.commentBefore = joined(next.commentBefore);
  else list.comment = joined(list.comment);
}

/** A node for `value` that keeps the comments and the style of as much of `old` as is still there. */
function nodeFor(document: Document, old: unknown, value: unknown): Node {
  if (!isNode(old)) return document.createNode(value, { aliasDuplicateObjects: false });
  const holds = (node: unknown, wanted: unknown): boolean =>
    isNode(node) && isDeepStrictEqual(node.toJS(document), wanted);
  if (holds(old, value)) return old;
  if (isSeq(old) && Array.isArray(value) && value.length) {
    const before = old.items as Node[];
    const unused = new Set(before);
    const take = (node: Node | undefined): Node | undefined => (node && unused.delete(node) ? node : undefined);
    const kept = value.map((item: unknown) => take([...unused].find((node) => holds(node, item))));
    // In a list of the same length, a new item is an edit of the one in its place.
    const edited = (index: number): Node | undefined =>
      value.length === before.length ? take(before[index]) : undefined;
    old.items = value.map((item: unknown, index) => kept[index] ?? nodeFor(document, edited(index), item));
    for (const removed of [...unused].toReversed()) passOnComment(removed, before, old);
    return old;
  }
  if (isMap(old) && isRecord(value) && Object.keys(value).length) {
    const pairs = new Map(old.items.map((pair) => [keyOf(pair), pair]));
    old.items = Object.entries(value).map(([key, item]) => {
      const pair = pairs.get(key);
      return new Pair(pair?.key ?? document.createNode(key), nodeFor(document, pair?.value, item));
    });
    return old;
  }
  const { comment, commentBefore, anchor } = old;
  return Object.assign(nodeFor(document, undefined, value), { comment, commentBefore, anchor });
}

function linesOf(key: string, node: Node): string {
  const document = new Document({});
  document.set(key, node);
  return document.toString(STYLE);
}

function splice(text: string, key: string, value: unknown): string | undefined {
  const document = parse(text);
  const map = document.contents;
  if (map && !(isMap(map) && !map.flow)) return undefined;
  const pair = map ? pairOf(map, key) : undefined;
  if (!pair)
    return value === null
      ? text
      : text.replace(/(?<=[^\n])$(?!\n)/, "\n") + linesOf(key, nodeFor(document, undefined, value));
  const [keyNode, old] = [pair.key as Node, pair.value as Node | null];
  const start = keyNode.range?.[0] ?? 0;
  const valueEnd = Math.max(keyNode.range?.[1] ?? 0, old?.range?.[1] ?? 0);
  const lastLineEnd = text.indexOf("\n", text.slice(0, valueEnd).trimEnd().length);
  const end = lastLineEnd < 0 ? text.length : lastLineEnd + 1;
  if (value === null) return text.slice(0, start) + text.slice(end);
  // The library counts indented comments after a value as part of it, but they stay where they are.
  if (old?.comment && text.slice(end, old.range?.[2]).includes("#"))
    old.comment = /#(.*)/.exec(text.slice(valueEnd, end))?.[1];
  return text.slice(0, start) + linesOf(keyOf(pair), nodeFor(document, old, value)) + text.slice(end);
}

/** For the rare file that cannot be changed line by line, such as one written as JSON. */
function rewrite(text: string, key: string, value: unknown): string {
  const document = parse(text);
  const pair = isMap(document.contents) ? pairOf(document.contents, key) : undefined;
  if (value === null) document.delete(pair?.key ?? key);
  else if (pair) pair.value = nodeFor(document, pair.value, value);
  else document.set(key, document.createNode(value));
  return document.toString(STYLE);
}

function valuesOf(text: string): Record<string, unknown> | undefined {
  const document = parse(text);
  return document.errors.length ? undefined : ((document.toJS() ?? {}) as Record<string, unknown>);
}

/** The first edit that changes this key and no other. An anchor may tie the key to others. */
function changeKey(text: string, key: string, value: unknown): string | undefined {
  const before = valuesOf(text) ?? {};
  const written = Object.hasOwn(before, key)
    ? key
    : (Object.keys(before).find((each) => fold(each) === fold(key)) ?? key);
  const { [written]: _, ...others } = before;
  const wanted = value === null ? others : { ...others, [written]: value };
  for (const edit of [splice, rewrite]) {
    try {
      const edited = edit(text, key, value);
      if (edited !== undefined && isDeepStrictEqual(valuesOf(edited), wanted)) return edited;
    } catch {
      // An alias has lost its anchor.
    }
  }
  return undefined;
}

/** Keeps the byte order mark and the line endings. Undefined if a key cannot be changed without changing another. */
export function editYaml(source: string, changes: KeyChanges): string | undefined {
  const mark = source.startsWith("\uFEFF") ? "\uFEFF" : "";
  let text: string | undefined = prepareYaml(source.slice(mark.length), new Lexer());
  for (const [key, value] of Object.entries(changes))
    if (text !== undefined) text = changeKey(text, key, value ?? null);
  return text === undefined ? undefined : mark + text.replaceAll("\n", /\r\n?|\n/.exec(source)?.[0] ?? "\n");
}
