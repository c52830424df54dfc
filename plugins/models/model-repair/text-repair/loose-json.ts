// JSON as models write it. Nothing is ever completed: a value that ends early may be half of a command.
import { isRecord, isTooDeep } from "#kernel/api";

const TOKEN =
  /\s+|\/\/[^\n]*|\/\*[^]*?\*\/|("[^"\\]*(?:\\[^][^"\\]*)*"|'[^'\\]*(?:\\[^][^'\\]*)*')|([{}[\]:,])|([\w$+.-]+)/y;
const LITERALS = new Map(Object.entries({ True: "true", False: "false", None: "null" }));
const CONTROL_ESCAPE = /^\\([bfnrt]|u[\da-fA-F]{4})$/;

export type Fields = Record<string, unknown>;

/** The object or list that starts at `from`, and where it ends. */
export function readLooseJson(text: string, from = 0): { value: unknown; end: number } | undefined {
  const tokens: string[] = [];
  let depth = 0;
  TOKEN.lastIndex = from;
  for (let match = TOKEN.exec(text); match; match = TOKEN.exec(text)) {
    const [, quoted, sign, word] = match;
    if (sign === "{" || sign === "[") depth++;
    else if (!depth && (quoted ?? sign ?? word)) return undefined;
    if (quoted) tokens.push(strictString(quoted));
    if (word) tokens.push(LITERALS.get(word) ?? word);
    if (!sign) continue;
    const closes = sign === "}" || sign === "]";
    if (closes && tokens.at(-1) === ",") tokens.pop();
    if (sign === ":" && /^[\w$]/.test(tokens.at(-1) ?? "")) tokens.push(JSON.stringify(tokens.pop()));
    tokens.push(sign);
    if (closes && --depth === 0) {
      const value = parseOrUndefined(tokens.join(" "));
      return value === undefined ? undefined : { value, end: TOKEN.lastIndex };
    }
  }
  return undefined;
}

/** A call's arguments as an object, or undefined where that would take a guess. */
export function readArguments(text: string): Fields | undefined {
  const strict = parseOrUndefined(text);
  if (isRecord(strict)) return strict;
  if (typeof strict === "string") return readArguments(strict);
  if (strict === null || !text.trim()) return {};
  const bare = /^```(?:json)?([^]*)```$/.exec(text.trim())?.[1] ?? text;
  const read = readLooseJson(bare);
  return read && isRecord(read.value) && /^[\s};]*$/.test(bare.slice(read.end)) ? read.value : undefined;
}

export function parseOrUndefined(text: string): unknown {
  try {
    const value: unknown = JSON.parse(text);
    return isTooDeep(value) ? undefined : value;
  } catch {
    return undefined;
  }
}

/** A backslash that JSON does not know is kept as a backslash, unless others make that doubtful, as in `C:\new\dir`. */
function strictString(quoted: string): string {
  let [unknownEscape, controlEscape] = [false, false];
  const inner = quoted.slice(1, -1).replace(/\\u[\da-fA-F]{4}|\\[^]|["\x00-\x1f]/g, (piece) => {
    if (piece === "\\'") return "'";
    if (CONTROL_ESCAPE.test(piece)) controlEscape = true;
    else if (!/^\\["\\/]$/.test(piece)) {
      unknownEscape ||= piece.startsWith("\\");
      return JSON.stringify(piece).slice(1, -1);
    }
    return piece;
  });
  return unknownEscape && controlEscape ? quoted : `"${inner}"`;
}
