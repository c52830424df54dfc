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
