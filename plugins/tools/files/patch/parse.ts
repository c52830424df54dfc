// The patch format that OpenAI's models are trained on.
import { SleepyError } from "#kernel/api";

export interface Hunk {
  /** The lines after `@@`, such as a class and then its method. They come before the hunk in the file. */
  headers: string[];
  lines: { mark: " " | "-" | "+"; text: string }[];
  atEnd: boolean;
}

export type Section =
  | { kind: "add"; path: string; lines: string[] }
  | { kind: "delete"; path: string }
  | { kind: "update"; path: string; moveTo?: string; hunks: Hunk[] };

const FILE = /^\*\*\* (Add|Delete|Update) File:(.+)/;
const MOVE = /^\*\*\* Move to:(.+)/;
const ENVELOPE = /^\*\*\* (?:Begin|End) Patch\s*$/;
const END_OF_FILE = /^\*\*\* End of File\s*$/;
/** Models sometimes write the line numbers of a unified diff, which say nothing here. */
const LINE_NUMBERS = /^-\d+(?:,\d+)? \+\d+(?:,\d+)?/;

function invalid(because: string, next: string): SleepyError {
  return new SleepyError({ code: "patch.invalid", problem: `No file was changed: ${because}.`, next });
}

export const sideOf = ({ lines }: Hunk, mark: "-" | "+"): string[] =>
  lines.flatMap((line) => (line.mark === " " || line.mark === mark ? [line.text] : []));

/** False if the line does not belong in an update. */
function addToUpdate(section: Extract<Section, { kind: "update" }>, line: string): boolean {
  const { hunks } = section;
  const last = hunks.at(-1);
  const start = (): Hunk => {
    const hunk: Hunk = { headers: [], lines: [], atEnd: false };
    hunks.push(hunk);
    return hunk;
  };
  const [moveTo, mark = " "] = [MOVE.exec(line)?.[1], line[0]];
  if (moveTo) section.moveTo = moveTo.trim();
  else if (line.startsWith("@@")) {
    const header = line
      .slice(2)
      .trim()
      .replace(LINE_NUMBERS, "")
      .replace(/^\s*@@|@@$/g, "")
      .trim();
    (last && !last.lines.length ? last : start()).headers.push(...(header ? [header] : []));
  } else if (last && END_OF_FILE.test(line)) last.atEnd = true;
  else if (mark !== " " && mark !== "-" && mark !== "+") return false;
  else if (last && !last.atEnd) last.lines.push({ mark, text: line.slice(1) });
  else if (line.trim()) start().lines.push({ mark, text: line.slice(1) });
  return true;
}

function sectionFor(verb: string, path: string): Section {
  if (verb === "Add") return { kind: "add", path, lines: [] };
  return verb === "Delete" ? { kind: "delete", path } : { kind: "update", path, hunks: [] };
}

/** What is around the patch, such as a shell's here-document or a code fence, is ignored. */
export function parsePatch(patch: string): Section[] {
  const lines = patch.trim().split(/\r?\n/);
  const begin = lines.findIndex((line) => /^\s*\*\*\* Begin Patch\s*$/.test(line));
  const end = lines.findLastIndex((line) => /^\s*\*\*\* End Patch\s*$/.test(line));
  if (begin < 0 || end < begin)
    throw invalid(
      `the patch has no line "*** ${begin < 0 ? "Begin" : "End"} Patch"`,
      'Send the whole patch, from "*** Begin Patch" to "*** End Patch".',
    );
  const sections: Section[] = [];
  let blanks = 0;
  for (const [index, line] of lines.slice(begin + 1, end).entries()) {
    // An empty line is a line whose mark was forgotten, unless it only separates two hunks or files.
    if (!line && ++blanks) continue;
    const pending = Array<string>(/^(?:\*\*\*|@@)/.test(line) ? 0 : blanks).fill("");
    blanks = 0;
    const [section, [, verb, path] = []] = [sections.at(-1), FILE.exec(line) ?? undefined];
    if (verb && path?.trim()) sections.push(sectionFor(verb, path.trim()));
    else if (section?.kind === "add" && line.startsWith("+")) section.lines.push(...pending, line.slice(1));
    else if (ENVELOPE.test(line) || line.startsWith("\\ No newline")) continue;
    else if (section?.kind === "update" && [...pending, line].every((each) => addToUpdate(section, each))) continue;
    else if (line.trim() && !END_OF_FILE.test(line))
      throw invalid(
        `line ${begin + index + 2} of the patch is not valid: ${JSON.stringify(line.slice(0, 80))}`,
        section?.kind === "update"
          ? 'Start each line of a hunk with " ", "-" or "+".'
          : section?.kind === "add"
            ? 'Start each line of a new file with "+".'
            : 'Start each file with "*** Add File: PATH", "*** Update File: PATH" or "*** Delete File: PATH".',
      );
  }
  for (const section of sections) {
    if (section.kind !== "update") continue;
    section.hunks = section.hunks.filter((hunk) => hunk.lines.length);
    if (!section.moveTo && section.hunks.every((hunk) => hunk.lines.every(({ mark }) => mark === " ")))
      throw invalid(`the update of ${section.path} changes no line`, 'Mark the lines with "-" and "+".');
  }
  if (!sections.length) throw invalid("the patch names no file", 'Add a section such as "*** Update File: PATH".');
  return sections;
}
