import type { ChangedFile } from "./changes.ts";
import { pathLabel } from "./moves.ts";

const WHY_NO_DIFF = { binary: "binary", expired: "its saved copies were deleted", large: "too many lines to compare" };

/** One file's part of a unified diff. */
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
