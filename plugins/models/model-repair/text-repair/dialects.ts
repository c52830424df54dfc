// Tool calls written as text. The formats only look like XML: values hold raw < and &, and take their types from the schema.
import { isRecord } from "#kernel/api";
import type { JsonSchema } from "#kernel/contracts/problems";
import { type Fields, parseOrUndefined, readArguments, readLooseJson } from "./loose-json.ts";

/** `input` is undefined for a call that is cut off or malformed. */
export interface WrittenCall {
  name: string;
  input: Fields | undefined;
}

export interface Reading {
  dialect: string;
  calls: WrittenCall[];
  end: number;
}

type Schemas = ReadonlyMap<string, JsonSchema>;
type Dialect = (text: string, at: number, schemas: Schemas) => Reading | undefined;

export const PREFIX = String.raw`(?:[\w-]{1,20}:|｜DSML｜)?`;
const sticky = (source: string): RegExp => new RegExp(source, "y");

export function matchAt(
  pattern: RegExp,
  text: string,
  at: number,
): { groups: (string | undefined)[]; end: number } | undefined {
  pattern.lastIndex = at;
  const match = pattern.exec(text);
  return match ? { groups: match.slice(1), end: pattern.lastIndex } : undefined;
}

/** A format of tags. A value ends only at a closing tag that the next parameter, or the end of the call, follows. */
function tagged(
  dialect: string,
  tags: { call: string; endCall: string; parameter: string; endParameter: string },
  clean = (value: string): string => value,
): Dialect {
  const [opening, closing] = [sticky(tags.call), sticky(String.raw`\s*${tags.endCall}`)];
  const nextParameter = tags.parameter.replace(/\((?!\?)/g, "(?:");
  const parameter = sticky(
    String.raw`\s*${tags.parameter}([^]*?)${tags.endParameter}(?=\s*(?:${nextParameter}|${tags.endCall}))`,
  );
  return (text, at, schemas) => {
    const start = matchAt(opening, text, at);
    if (!start) return undefined;
    const name = start.groups[0] ?? "";
    const properties = (schemas.get(name)?.properties ?? {}) as Record<string, JsonSchema | undefined>;
    const entries: [string, unknown][] = [];
    for (let position = start.end; ;) {
      const end = matchAt(closing, text, position)?.end;
      if (end) return { dialect, calls: [{ name, input: Object.fromEntries(entries) }], end };
      const found = matchAt(parameter, text, position);
      if (!found) return { dialect, calls: [{ name, input: undefined }], end: text.length };
      const [key = "", ...rest] = found.groups;
      const value = clean(rest.pop() ?? "");
      entries.push([key, typed(value, properties[key], rest[0])]);
      position = found.end;
    }
  };
}

/** `isString` is DeepSeek's own mark on a value. */
function typed(value: string, schema: JsonSchema | undefined, isString: string | undefined): unknown {
  if (isString ? isString === "true" : !schema || takesString(schema)) return value;
  const parsed = parseOrUndefined(value);
  if (parsed !== undefined) return parsed;
  const wrapped = `[${value}]`;
  const loose = readLooseJson(wrapped);
  return loose?.end === wrapped.length && Array.isArray(loose.value) && loose.value.length === 1
    ? (loose.value[0] as unknown)
    : value;
}

function takesString(schema: JsonSchema): boolean {
  const options = (schema.anyOf ?? schema.oneOf) as JsonSchema[] | undefined;
  if (options) return options.some(takesString);
  if (Array.isArray(schema.enum)) return schema.enum.some((each) => typeof each === "string");
  return schema.type === undefined ? !schema.$ref : [schema.type].flat().includes("string");
}

function jsonCalls(value: unknown, needsArguments: boolean): WrittenCall[] | undefined {
  const calls = [value].flat().map((item): WrittenCall | undefined => {
    const call = isRecord(item) && isRecord(item.function) ? item.function : item;
    if (!isRecord(call) || typeof call.name !== "string") return undefined;
    const input = call.arguments ?? call.parameters;
    // A tool's definition has a name and parameters too.
    if (needsArguments && (input === undefined || "description" in call)) return undefined;
    return {
      name: call.name,
      input: typeof input === "string" ? readArguments(input) : isRecord(input) ? input : input ? undefined : {},
    };
  });
  return calls.length && calls.every((call) => call !== undefined) ? calls : undefined;
}

/** A format of JSON after a mark. The closing mark may be missing, since servers often stop at it. */
function json(dialect: string, open: string, close: string): Dialect {
  const [opening, closing] = [sticky(String.raw`${open}\s*(?=[{[])`), sticky(String.raw`[\s}]*${close}`)];
  const named = sticky(String.raw`[[\s]*\{\s*["']?name["']?\s*:\s*["']([\w.-]+)`);
  return (text, at) => {
    const start = matchAt(opening, text, at);
    if (!start) return undefined;
    const read = readLooseJson(text, start.end);
    const calls = read && jsonCalls(read.value, false);
    if (calls) return { dialect, calls, end: matchAt(closing, text, read.end)?.end ?? read.end };
    const name = matchAt(named, text, start.end)?.groups[0];
    return name ? { dialect, calls: [{ name, input: undefined }], end: text.length } : undefined;
  };
}

const MISTRAL = sticky(String.raw`\[TOOL_CALLS\]\s*([\w.-]+)(?:\[CALL_ID\]\w+)?(?:\[ARGS\]|(?=\{))`);
const mistral: Dialect = (text, at) => {
  const start = matchAt(MISTRAL, text, at);
  if (!start) return undefined;
  const read = readLooseJson(text, start.end);
  const input = isRecord(read?.value) ? read.value : undefined;
  return { dialect: "mistral", calls: [{ name: start.groups[0] ?? "", input }], end: read?.end ?? text.length };
};

/** Nothing marks it as a call, so it counts only where it ends the message. */
export function bareJson(text: string, at: number): Reading | undefined {
  const calls: WrittenCall[] = [];
  for (let position = at; !matchAt(/[\s,;]*$/y, text, position);) {
    const read = readLooseJson(text, matchAt(/[\s,;]*/y, text, position)?.end);
    const found = read && jsonCalls(read.value, true);
    if (!found) return undefined;
    calls.push(...found);
    position = read.end;
  }
  return { dialect: "json", calls, end: text.length };
}

const invoke = (dialect: string, prefix: string): Dialect =>
  tagged(dialect, {
    call: String.raw`<${prefix}invoke\s+name=["']([\w.-]+)["']\s*>`,
    endCall: `</${prefix}invoke>`,
    parameter: String.raw`<${prefix}parameter\s+name=["']([^"'<>]+)["'](?:\s+string=["'](true|false)["'])?\s*>`,
    endParameter: `</${prefix}parameter>`,
  });

export const DIALECTS: Dialect[] = [
  invoke("dsml", "｜DSML｜"),
  invoke("invoke", PREFIX),
  tagged(
    "qwen3-coder",
    {
      call: String.raw`<function=([\w.-]+)>`,
      endCall: "</function>",
      parameter: "<parameter=([^<>]+)>",
      endParameter: "</parameter>",
    },
    (value) => value.replace(/^\r?\n/, "").replace(/\n$/, ""),
  ),
  json("hermes", "<tool_call>", "</tool_call>"),
  tagged("glm", {
    call: String.raw`<tool_call>\s*([\w.-]+)(?=\s*(?:<arg_key>|</tool_call>))`,
    endCall: "</tool_call>",
    parameter: String.raw`<arg_key>([^<>]+)</arg_key>\s*<arg_value>`,
    endParameter: "</arg_value>",
  }),
  json("mistral", String.raw`\[TOOL_CALLS\]`, ""),
  mistral,
  json("tool-request", String.raw`\[TOOL_REQUEST\]`, String.raw`\[END_TOOL_REQUEST\]`),
];
