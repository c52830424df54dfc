// A commit message made from the list of files, for when no model answers.
import { posix } from "node:path";
import { spelledOut } from "#kernel/api";
import type { GitDiff } from "#kernel/contracts/git";

const MAX_SUBJECT_CHARS = 72;
const MAX_LISTED = 50;

function changesIn({ files, created, deleted }: GitDiff): { verb: string; what: string }[] {
  const [isCreated, isDeleted] = [new Set(created), new Set(deleted)];
  return files.map(({ path, movedFrom }) => ({
    verb: movedFrom ? "Move" : isCreated.has(path) ? "Add" : isDeleted.has(path) ? "Delete" : "Update",
    what: spelledOut(movedFrom ? `${movedFrom} to ${path}` : path).replaceAll("\n", " "),
  }));
}

export function fileLines(diff: GitDiff): string[] {
  const lines = changesIn(diff).map(({ verb, what }) => `- ${verb} ${what}`);
  return [...lines.slice(0, MAX_LISTED), ...(lines.length > MAX_LISTED ? [`- ${lines.length - MAX_LISTED} more`] : [])];
}

function sharedFolder(paths: string[]): string {
  let folder = posix.dirname(paths[0] ?? "");
  while (folder !== "." && !paths.every((path) => path.startsWith(`${folder}/`))) folder = posix.dirname(folder);
  return folder;
}

export function describe(diff: GitDiff): string {
  const changes = changesIn(diff);
  const [first] = changes;
  if (!first) return "Update files";
  const named = new Intl.ListFormat("en").format(
    changes.map(({ verb, what }, index) =>
      verb === changes[index - 1]?.verb ? what : `${index ? verb.toLowerCase() : verb} ${what}`,
    ),
  );
  if (changes.length === 1 || named.length <= MAX_SUBJECT_CHARS) return named;
  const counted = `${changes.every(({ verb }) => verb === first.verb) ? first.verb : "Update"} ${changes.length} files`;
  const folder = sharedFolder(diff.files.flatMap(({ path, movedFrom = path }) => [path, movedFrom]));
  const placed = `${counted} in ${spelledOut(folder)}`;
  const subject = folder !== "." && placed.length <= MAX_SUBJECT_CHARS ? placed : counted;
  return [subject, "", ...fileLines(diff)].join("\n");
}
