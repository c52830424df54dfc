import { readFileSync, statSync } from "node:fs";
import type { Node, ParseError } from "jsonc-parser";
import type { Problem } from "./contracts/problems.ts";
import { messageOf } from "./errors.ts";

const MAX_BYTES = 1024 * 1024;
const MAX_ALIASES = 100;

/** A parsed file that can say where each of its values stands. */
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
  if (!stats.isFile()) throw new DocumentError("This is not a regular file. Move it away.");
  if (stats.size > MAX_BYTES) throw new DocumentError("The file is over the limit of 1 MiB. Make it smaller.");
  try {
    return new TextDecoder("utf-8", { fatal: true }).decode(readFileSync(path));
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

export async function parseYaml(source: string): Promise<Document> {
  const { isMap, isNode, isScalar, parseDocument } = await import("yaml");
  const text = source.replace(/\r\n?/g, "\n");
  const parsed = parseDocument(text, { prettyErrors: false, merge: true });
  const [error] = parsed.errors;
  if (error) {
    const hint = error.code === "BLOCK_AS_IMPLICIT_KEY" ? ' Put quotes around a value that holds ": ".' : "";
    throw new DocumentError(`This is not valid YAML: ${error.message}.${hint}`, lineAt(text, error.pos[0]));
  }
  return documentOf(parsed.toJS({ maxAliasCount: MAX_ALIASES }), text, (keys) => {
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
  const root = parseTree(text, errors, { allowTrailingComma: true, allowEmptyContent: true });
  const [error] = errors;
  if (error) {
    const cause = printParseErrorCode(error.error)
      .replace(/(?<=[a-z])[A-Z]/g, " $&")
      .toLowerCase();
    const near = text.slice(error.offset, error.offset + Math.min(error.length, 30));
    throw new DocumentError(
      `This is not valid JSON: ${cause}${near ? ` at ${near}` : ""}.`,
      lineAt(text, error.offset),
    );
  }
  if (!root) return documentOf({}, text, () => undefined);
  refuseRepeatedKeys(root, text);
  return documentOf(structuredClone(getNodeValue(root)), text, (keys) => findNodeAtLocation(root, keys)?.offset);
}

// The later key would silently win, and the earlier one may hold a deny rule.
function refuseRepeatedKeys(node: Node, text: string): void {
  const seen = new Set<unknown>();
  for (const child of node.children ?? []) {
    const key: unknown = child.type === "property" ? child.children?.[0]?.value : undefined;
    if (typeof key === "string" && seen.has(key)) {
      throw new DocumentError(`"${key}" appears twice. Join the two into one.`, lineAt(text, child.offset));
    }
    seen.add(key);
    refuseRepeatedKeys(child, text);
  }
}
