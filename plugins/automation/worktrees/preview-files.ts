// Reads both sides of each file that differs between two commits.
import type { MergePreview, PreviewedFile } from "#kernel/contracts/worktrees";
import { linesOf, type Runner } from "./queries.ts";

const MAX_FILES = 1000;
const MAX_FILE_BYTES = 2 ** 21;
const MAX_TOTAL_BYTES = 2 ** 25;
const [ABSENT, SUBMODULE] = ["000000", "160000"];

interface Side {
  mode: string;
  id: string;
}

interface Entry {
  path: string;
  movedFrom?: string;
  sides: [before: Side, after: Side];
}

function entriesOf(fields: string[]): Entry[] {
  const entries: Entry[] = [];
  for (let at = 0; at < fields.length;) {
    const [oldMode = "", mode = "", oldId = "", id = "", status = ""] = (fields[at++] ?? "").slice(1).split(" ");
    const movedFrom = status.startsWith("R") ? fields[at++] : undefined;
    const sides: Entry["sides"] = [
      { mode: oldMode, id: oldId },
      { mode, id },
    ];
    entries.push({ path: fields[at++] ?? "", movedFrom, sides });
  }
  return entries;
}

const blobsOf = ({ sides }: Entry): string[] =>
  sides.filter(({ mode }) => mode !== ABSENT && mode !== SUBMODULE).map(({ id }) => id);

async function sizesOf(git: Runner, ids: string[]): Promise<Map<string, number>> {
  const { text } = await git.run(["cat-file", "--batch-check=%(objectsize)"], { input: ids.join("\n") });
  return new Map(linesOf(text).map((size, index) => [ids[index] ?? "", Number(size)]));
}

async function contentsOf(git: Runner, ids: string[], sizes: Map<string, number>): Promise<Map<string, Buffer>> {
  const { bytes } = await git.run(["cat-file", "--batch"], { input: ids.join("\n") });
  const contents = new Map<string, Buffer>();
  let end = -1;
  for (const id of ids) {
    // Each has a header line, and a line break after it.
    const start = bytes.indexOf("\n", end + 1) + 1;
    end = start + (sizes.get(id) ?? 0);
    contents.set(id, bytes.subarray(start, end));
  }
  return contents;
}

export async function filesBetween(
  git: Runner,
  ends: string[],
  { cwd, shows }: { cwd: string; shows: (path: string) => boolean },
): Promise<Pick<MergePreview, "files" | "more">> {
  const all = entriesOf((await git.run(["diff-tree", "-r", "-z", "--find-renames", ...ends], { cwd })).fields);
  const entries = all.slice(0, MAX_FILES);
  const sizes = await sizesOf(git, entries.flatMap(blobsOf));
  let room = MAX_TOTAL_BYTES;
  const whyWithheld = (entry: Entry): PreviewedFile["withheld"] => {
    if (!shows(entry.path) || !shows(entry.movedFrom ?? entry.path)) return "protected";
    const own = blobsOf(entry).map((id) => sizes.get(id) ?? 0);
    const size = own.reduce((sum, each) => sum + each, 0);
    if (!(size <= room) || Math.max(...own) > MAX_FILE_BYTES) return "large";
    room -= size;
    return undefined;
  };
  const judged = entries.map((entry) => ({ ...entry, withheld: whyWithheld(entry) }));
  const contents = await contentsOf(git, judged.filter(({ withheld }) => !withheld).flatMap(blobsOf), sizes);
  const files = judged.map(({ sides, ...file }): PreviewedFile => {
    const [before, after] = sides.map(({ mode, id }) => {
      if (mode === ABSENT) return undefined;
      if (file.withheld) return Buffer.alloc(0);
      return mode === SUBMODULE ? Buffer.from(`Subproject commit ${id}\n`) : contents.get(id);
    });
    return { ...file, before, after };
  });
  return { files, more: all.length - files.length };
}
