import { readFileSync, statSync } from "node:fs";
import type { Node, ParseError } from "jsonc-parser";
import type { Document as YamlDocument } from "yaml";
import type { Problem } from "../contracts/problems.ts";
import { messageOf } from "./errors.ts";
import { isTooDeep, MAX_NESTING } from "./nesting.ts";

const MAX_BYTES = 1024 * 1024;
const MAX_ALIASES = 100;
const MAX_YAML_TOKENS = 100_000;
const TOO_DEEP = `The content is nested deeper than the limit of ${MAX_NESTING} levels. Use fewer levels.`;
/** Text copied from a web page has no-break spaces where YAML needs plain ones: in an indent, and after a key. */
const YAML_LINE_START = /^[ \u00a0]*(?:-[ \u00a0]+)*(?:[\w-]+:[ \u00a0]+)?/gm;

/** A parsed file that knows the line of each of its values. */
export interface Document {
  value: unknown;
  /** The line of the value at these keys, or of the nearest one that holds it. */
  lineOf(keys: readonly string[]): number | undefined;
}

export class DocumentError extends Error {
  constructor(
    message: string,
    readonly line?: number,
  ) {
    super(message);
  }
}

export function problemOf(path: string, error: unknown): Problem {
  return {
    path,
    line: error instanceof DocumentError ? error.line : undefined,
    message: messageOf(error),
    severity: "error",
  };
}

/** The text of a file that users write, without its byte order mark. */
export function readText(path: string): string {
  const stats = statSync(path);
  if (!stats.isFile()) throw new DocumentError("This is not a regular file. Move or delete it.");
  refuseLarge(stats.size);
  return decodeText(readFileSync(path));
}

function refuseLarge(bytes: number): void {
  if (bytes > MAX_BYTES) throw new DocumentError("The file is over the limit of 1 MiB. Make it smaller.");
}

/** As `readText`, for a file that is in memory. */
export function decodeText(content: Buffer): string {
  refuseLarge(content.length);
  try {
    return new TextDecoder("utf-8", { fatal: true }).decode(content);
  } catch (error) {
    throw error instanceof TypeError ? new DocumentError("The file is not UTF-8 text. Save it as UTF-8.") : error;
  }
}

function lineAt(text: string, offset: number): number {
  return text.slice(0, offset).split(/\r\n?|\n/).length;
}

function documentOf(
  value: unknown,
  text: string,
  offsetOf: (keys: (string | number)[]) => number | undefined,
): Document {
  return {
    value,
    lineOf(keys) {
      const path = keys.map((key) => (/^\d+$/.test(key) ? Number(key) : key));
      for (let length = path.length; length >= 0; length--) {
        const offset = offsetOf(path.slice(0, length));
        if (offset !== undefined) return lineAt(text, offset);
      }
      return undefined;
    },
  };
}

/** Both parsers recurse, so a file that is far too deep ends the stack before there is a value to measure. */
function withinNesting<Value>(parse: () => Value): Value {
  try {
    return parse();
  } catch (error) {
    throw error instanceof RangeError ? new DocumentError(TOO_DEEP) : error;
  }
}

export function refuseDeep<Value>(value: Value): Value {
  if (isTooDeep(value)) throw new DocumentError(TOO_DEEP);
  return value;
}

function refuseFence(text: string): void {
  const blank = /^\s*(?=```)/.exec(text)?.[0];
  if (blank !== undefined)
    throw new DocumentError("The text is in a Markdown code block. Remove its ``` lines.", lineAt(text, blank.length));
}

/** Prepares YAML for parsing. The parser takes a kilobyte for some tokens, so they are counted first. */
export function prepareYaml(source: string, lexer: { lex(text: string): Iterable<string> }): string {
  const text = source.replace(/\r\n?/g, "\n").replace(YAML_LINE_START, (start) => start.replaceAll("\u00a0", " "));
  let count = 0;
  for (const _ of lexer.lex(text))
    if (++count > MAX_YAML_TOKENS)
      throw new DocumentError("The YAML is over the limit of 100,000 tokens, or about 10,000 keys. Make it smaller.");
  return text;
}

function invalidYaml(message: string, line: number): DocumentError {
  const hint = /nested mappings|block sequence may not/i.test(message)
    ? ' Put quotes around a value that contains ": ".'
    : /alias|reserved character/i.test(message)
      ? " Put quotes around a value that starts with *, @ or `."
      : "";
  return new DocumentError(`This is not valid YAML: ${message}.${hint}`, line);
}

function valueOf(parsed: YamlDocument, text: string): unknown {
  try {
    return refuseDeep(withinNesting((): unknown => parsed.toJS({ maxAliasCount: MAX_ALIASES })));
  } catch (error) {
    const alias = /^Unresolved alias.*?: (.*)/.exec(messageOf(error))?.[1];
    if (alias) throw invalidYaml(`The alias *${alias} has no anchor`, lineAt(text, text.indexOf(`*${alias}`)));
    if (!messageOf(error).startsWith("Excessive alias count")) throw error;
    throw new DocumentError(
      `YAML aliases repeat a value more than the limit of ${MAX_ALIASES} times. Use fewer aliases.`,
    );
  }
}

export async function parseYaml(source: string): Promise<Document> {
  const { isMap, isNode, isScalar, Lexer, parseDocument } = await import("yaml");
  refuseFence(source);
  const text = prepareYaml(source, new Lexer());
  const parsed = withinNesting(() => parseDocument(text, { prettyErrors: false, merge: true }));
  const [error] = parsed.errors;
  if (error?.code === "RESOURCE_EXHAUSTION") throw new DocumentError(TOO_DEEP);
  if (error) throw invalidYaml(error.message, lineAt(text, error.pos[0]));
  return documentOf(valueOf(parsed, text), text, (keys) => {
    const holder: unknown = keys.length ? parsed.getIn(keys.slice(0, -1), true) : undefined;
    const pair = isMap(holder) ? holder.items.find(({ key }) => isScalar(key) && key.value === keys.at(-1)) : undefined;
    const node: unknown = pair?.key ?? parsed.getIn(keys, true);
    return isNode(node) ? node.range?.[0] : undefined;
  });
}

/** JSON that may have comments and trailing commas. An empty file is an empty object. */
export async function parseJsonc(text: string): Promise<Document> {
  const { findNodeAtLocation, getNodeValue, parseTree, printParseErrorCode } = await import("jsonc-parser");
  const errors: ParseError[] = [];
  refuseFence(text);
  const root = withinNesting(() => parseTree(text, errors, { allowTrailingComma: true, allowEmptyContent: true }));
  const [error] = errors;
  if (error) {
    const cause = printParseErrorCode(error.error)
      .replace(/(?<=[a-z])[A-Z]/g, " $&")
      .toLowerCase();
    const near = text.slice(error.offset, error.offset + Math.min(error.length, 30));
    const hint = /[\u00a0“”]/.test(near) ? " Retype its curly quotes or no-break spaces as plain ones." : "";
    throw new DocumentError(
      `This is not valid JSON: ${cause}${near ? ` at ${near}` : ""}.${hint}`,
      lineAt(text, error.offset),
    );
  }
  if (!root) return documentOf({}, text, () => undefined);
  const value = refuseDeep(withinNesting((): unknown => getNodeValue(root)));
  refuseRepeatedKeys(root, text);
  return documentOf(structuredClone(value), text, (keys) => findNodeAtLocation(root, keys)?.offset);
}

/** Sets one value in JSON text, and keeps its comments and layout. Undefined removes the key. */
export async function setJsonValue(text: string, keys: (string | number)[], value: unknown): Promise<string> {
  return (await import("./json-edit.ts")).withValue(text, keys, value);
}

// The later key would silently win, and the earlier one may hold a deny rule.
function refuseRepeatedKeys(node: Node, text: string): void {
  const seen = new Set<unknown>();
  for (const child of node.children ?? []) {
    const key: unknown = child.type === "property" ? child.children?.[0]?.value : undefined;
    if (typeof key === "string" && seen.has(key)) {
      throw new DocumentError(`"${key}" appears twice. Merge the two entries.`, lineAt(text, child.offset));
    }
    seen.add(key);
    refuseRepeatedKeys(child, text);
  }
}
