import type { ChangedFile, FileNote, HistoryTurn, UndoReport } from "#kernel/contracts/changes";
import type { ResultTable } from "#kernel/contracts/commands";
import { pathLabel, withMovesOnce } from "#kernel/contracts/moves";

const MAX_LISTED = 50;
const MAX_TITLE_CHARS = 72;

export function firstLine(text: string): string {
  const [line = ""] = text.trim().split(/\r?\n/);
  return line.length > MAX_TITLE_CHARS ? `${line.slice(0, MAX_TITLE_CHARS - 1)}…` : line;
}

function some(lines: string[], indent = "  "): string[] {
  const more =
    lines.length > MAX_LISTED ? [`and ${lines.length - MAX_LISTED} more (the JSON output lists them all)`] : [];
  return [...lines.slice(0, MAX_LISTED), ...more].map((line) => indent + line);
}

export function noteLines(notes: FileNote[]): string[] {
  return some(notes.map(({ path, reason }) => `${path}: ${reason}`));
}

export function reportText(
  verb: "Undid" | "Redid",
  { subject, restored, moved = [], left, unstaged = [], stillStaged = [], notCovered, rewound }: UndoReport,
): string {
  const section = (title: string, lines: string[]): string[] => (lines.length ? [title, ...lines] : []);
  const sides = new Set(moved.flatMap(({ path, movedFrom }) => [path, movedFrom]));
  const files = [...moved.map(pathLabel), ...restored.filter((path) => !sides.has(path))];
  return [
    ...(restored.length ? [`${verb} ${subject}:`, ...some(files)] : [`No file was changed for ${subject}.`]),
    ...section("Skipped:", noteLines(left)),
    ...section("No longer staged:", some(unstaged)),
    ...section(
      'Still staged with the undone changes (to unstage, run "git restore --staged FILE"):',
      some(stillStaged),
    ),
    ...section("Cannot be undone:", some(notCovered)),
    ...(rewound
      ? [verb === "Undid" ? "The conversation was also rewound." : "The conversation was also restored."]
      : []),
  ].join("\n");
}

export function fileTable(files: ChangedFile[]): ResultTable {
  const rows = withMovesOnce(files).map(
    ({ status, path, movedFrom, recreated, added, removed, opaque, kept, doubt }) => [
      movedFrom ? "moved" : recreated ? "created" : status,
      pathLabel({ path, movedFrom }),
      opaque ?? `+${added} -${removed}`,
      doubt ? `may be yours: ${doubt}` : kept ? "kept" : "",
    ],
  );
  return { rows, nameColumn: 1 };
}

const WHY_NO_DIFF = { binary: "binary", expired: "its saved copies were deleted", large: "too many lines to compare" };

export function diffText(file: ChangedFile): string {
  const { path, movedFrom, hunks, opaque } = file;
  const status = file.recreated ? "created" : file.status;
  if (movedFrom && !hunks.length)
    return `${pathLabel({ path, movedFrom })}: moved${opaque ? ` and changed (${WHY_NO_DIFF[opaque]})` : ""}`;
  if (opaque) return `${path}: ${status} (${WHY_NO_DIFF[opaque]})`;
  if (!hunks.length) return `${path}: ${status === "modified" ? "mode changed" : `${status} (empty)`}`;
  const range = (start: number, count: number): string => `${count ? start : start - 1},${count}`;
  return [
    ...(movedFrom ? [`diff --git a/${movedFrom} b/${path}`, `rename from ${movedFrom}`, `rename to ${path}`] : []),
    `--- ${status === "created" && !movedFrom ? "/dev/null" : `a/${movedFrom ?? path}`}`,
    `+++ ${status === "deleted" ? "/dev/null" : `b/${path}`}`,
    ...hunks.flatMap((hunk) => [
      `@@ -${range(hunk.oldStart, hunk.oldLines)} +${range(hunk.newStart, hunk.newLines)} @@ hunk ${hunk.id}`,
      ...hunk.lines,
    ]),
  ].join("\n");
}

export function historyText(turns: HistoryTurn[]): string {
  return turns
    .flatMap(({ turn, prompt, rewound, steps }) => [
      `Turn ${turn}${rewound ? " (rewound)" : ""}: ${firstLine(prompt)}`,
      ...steps.flatMap(({ step, title, files, uncovered }) => [
        `  Step ${step}: ${firstLine(title)}`,
        ...some(
          [
            ...withMovesOnce(files).map(
              (file) => pathLabel(file) + (file.undone ? " (undone)" : file.kept ? " (kept)" : ""),
            ),
            ...uncovered.map(({ path, reason }) => `${path} (not recorded: ${reason})`),
          ],
          "    ",
        ),
      ]),
    ])
    .join("\n");
}
