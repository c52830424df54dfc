import { stripVTControlCharacters } from "node:util";
import { isRecord } from "#kernel/api";

const MAX_LINES = 20;
const MAX_LINE_CHARS = 200;
/** Such as a line of a key, which cannot be recognised once the lines around it are cut. */
const ENCODED_DATA = /(?<!\S)[A-Za-z\d+/]{60,}={0,2}(?!\S)/g;

/** Notebooks store text as one string or as a list of lines. */
export const joined = (value: unknown): string =>
  [value]
    .flat()
    .filter((each) => typeof each === "string")
    .join("");

function textOf(output: unknown): string {
  if (!isRecord(output)) return "";
  const { text, data, traceback, ename, evalue } = output;
  if (Array.isArray(traceback)) return traceback.join("\n") || `${joined(ename)}: ${joined(evalue)}`;
  if (!isRecord(data)) return joined(text);
  const others = Object.keys(data).filter((type) => type !== "text/plain");
  return [joined(data["text/plain"]), others.length && `[Not shown: ${others.join(", ")}]`].filter(Boolean).join("\n");
}

/** A progress bar shows its last frame. A long line is cut between words, since half of a secret would not be recognised. */
function shortened(line: string): string {
  const last = line.slice(line.lastIndexOf("\r") + 1);
  const short = last.length <= MAX_LINE_CHARS ? last : `${last.slice(0, MAX_LINE_CHARS).replace(/\S*$/, "")}[cut]`;
  return short.replace(ENCODED_DATA, "[encoded data]");
}

/** The start and the end of a cell's outputs. */
export function outputLines(outputs: unknown): string[] {
  const texts = Array.isArray(outputs)
    ? outputs.map((output) => stripVTControlCharacters(textOf(output)).trimEnd())
    : [];
  const lines = texts.filter(Boolean).flatMap((text) => text.split(/\r?\n/));
  const half = MAX_LINES / 2;
  const kept =
    lines.length > MAX_LINES
      ? [...lines.slice(0, half), `[${lines.length - MAX_LINES} more lines]`, ...lines.slice(-half)]
      : lines;
  return kept.map(shortened);
}
