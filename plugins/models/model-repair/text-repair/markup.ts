import type { ToolDefinition } from "#kernel/contracts/models";
import { bareJson, DIALECTS, matchAt, PREFIX, type Reading, type WrittenCall } from "./dialects.ts";

export interface Answer {
  text: string;
  reasoning: string;
  calls: WrittenCall[];
  dialect?: string;
}

const WRAPPER = `${PREFIX}(?:function_calls|tool_calls?)>`;
const OPEN_WRAPPER = new RegExp(String.raw`<${WRAPPER}\s*`, "y");
const CLOSE_WRAPPER = new RegExp(String.raw`\s*</${WRAPPER}`, "y");
const OPEN_THINK = /<think(?:ing)?>|\[THINK\]/y;
const CLOSE_THINK = /<\/think(?:ing)?>|\[\/THINK\]/y;
const ANY_CLOSE_THINK = new RegExp(CLOSE_THINK.source);
const FENCE = /[ \t>]*(?:(?:[-*+]|\d+[.)])[ \t]+)?(`{3,}(?=[^`\n]*(?:\n|$))|~{3,})/y;
const QUOTED_LINE = /[ \t]*>.*/y;
const INLINE_CODE = /(`+)(?!`).*?(?<!`)\1(?!`)|`+/y;
const JSON_START = /[ \t]*(?=(?:\[\s*)?\{\s*["'](?:name|type|function)["'])/y;
const PLAIN = /[^][^<[`\n]*/y;

/** Splits what a model wrote into its answer, its reasoning and its calls. What is quoted as code is never markup. */
export function readAnswer(source: string, tools: ToolDefinition[]): Answer {
  const schemas = new Map(tools.map(({ name, input }) => [name, input]));
  const answer: Answer = { text: "", reasoning: "", calls: [] };
  let section: "text" | "reasoning" = "text";
  let sawThink = false;

  function callsAt(at: number, lineStart: boolean): Reading | undefined {
    const starts = [at, matchAt(OPEN_WRAPPER, source, at)?.end ?? []].flat();
    let reading = lineStart && matchAt(JSON_START, source, at) ? bareJson(source, at) : undefined;
    if ("<[".includes(source.charAt(at)))
      for (const start of starts) for (const dialect of DIALECTS) reading ??= dialect(source, start, schemas);
    if (!reading?.calls.every(({ name }) => schemas.has(name))) return undefined;
    return { ...reading, end: matchAt(CLOSE_WRAPPER, source, reading.end)?.end ?? reading.end };
  }

  /** Calls that a model only considered while thinking are not made; ones that end its message are. */
  const thinksOn = (from: number): boolean =>
    section === "reasoning" && /(<\/think(ing)?>|\[\/THINK\])\s*\S/.test(source.slice(from));

  for (let at = 0; at < source.length;) {
    const lineStart: boolean =
      at === 0 || source[at - 1] === "\n" || (sawThink && section === "text" && !answer.text.trim());
    const mayOpen: boolean = section === "text" && (lineStart || !answer.text.trim());
    const opened: number | undefined = mayOpen ? matchAt(OPEN_THINK, source, at)?.end : undefined;
    const closed: number | undefined =
      section === "reasoning" || !sawThink ? matchAt(CLOSE_THINK, source, at)?.end : undefined;
    // An opening tag inside a sentence is talk about the tag, and so is its closing one.
    if (!opened && matchAt(OPEN_THINK, source, at)) sawThink = true;
    if (opened ?? closed) {
      // The chat template may have supplied the opening tag.
      if (closed && section === "text") [answer.reasoning, answer.text] = [answer.text, ""];
      section = opened ? "reasoning" : "text";
      sawThink = true;
      at = opened ?? closed ?? at;
      continue;
    }
    const reading = callsAt(at, lineStart);
    if (reading && !thinksOn(reading.end)) {
      answer.calls.push(...reading.calls);
      answer.dialect = reading.dialect;
      at = reading.end;
      continue;
    }
    let end =
      endOfCode(source, at, lineStart) ?? (source[at] === "\n" ? at + 1 : (matchAt(PLAIN, source, at)?.end ?? at + 1));
    if (section === "reasoning") end = endOfThought(source, at, end);
    answer[section] += source.slice(at, end);
    at = end;
  }
  if (answer.calls.length) answer.text = answer.text.trimEnd();
  if (sawThink) answer.text = answer.text.trimStart();
  return answer;
}

/** Code or a quotation that the model left open must not swallow its answer: a tag that starts a line, or the last one, ends it. */
function endOfThought(source: string, at: number, end: number): number {
  const span = source.slice(at, end);
  const anywhere = span.search(ANY_CLOSE_THINK);
  if (anywhere <= 0) return end;
  const atLineStart = span.search(new RegExp(`^(?:${CLOSE_THINK.source})`, "m"));
  if (atLineStart > 0) return at + atLineStart;
  return ANY_CLOSE_THINK.test(source.slice(end)) ? end : at + anywhere;
}

function endOfCode(source: string, at: number, lineStart: boolean): number | undefined {
  const fence = lineStart ? matchAt(FENCE, source, at) : undefined;
  const marks =
    fence?.groups[0] ??
    (source[at] === "`" ? matchAt(/(`{3,})[\w-]*[ \t]*\r?(?=\n)/y, source, at)?.groups[0] : undefined);
  if (marks) {
    const closing = new RegExp(String.raw`\n[ \t>]*${marks}+[ \t]*\r?(?=\n|$)`, "g");
    return matchAt(closing, source, at)?.end ?? source.length;
  }
  return ((lineStart ? matchAt(QUOTED_LINE, source, at) : undefined) ?? matchAt(INLINE_CODE, source, at))?.end;
}
