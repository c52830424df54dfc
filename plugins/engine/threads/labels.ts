import { existsSync, readFileSync } from "node:fs";
import { saveFile, SleepyError } from "#kernel/api";
import type { ThreadLabels } from "#kernel/contracts/threads";

const LONGEST_NAME = 200;

export const labelsPath = (log: string): string => log.replace(/\.jsonl$/, ".labels.json");

/** Labels that are missing or damaged must not hide the thread. */
export function readLabels(log: string): ThreadLabels {
  // Most threads have none, and an exception costs more than this check.
  if (!existsSync(labelsPath(log))) return {};
  try {
    const { name, pinned, archived, seenRun } = JSON.parse(readFileSync(labelsPath(log), "utf8")) as Record<
      string,
      unknown
    >;
    return {
      name: typeof name === "string" && name ? name : undefined,
      pinned: pinned === true || undefined,
      archived: archived === true || undefined,
      seenRun: typeof seenRun === "number" ? seenRun : undefined,
    };
  } catch {
    return {};
  }
}

export async function saveLabels(log: string, changes: ThreadLabels): Promise<void> {
  const labels = { ...readLabels(log), ...changes };
  const name = labels.name?.replace(/\s+/g, " ").trim();
  if (name && name.length > LONGEST_NAME)
    throw new SleepyError({
      code: "usage.long-name",
      problem: `A thread's name can have at most ${LONGEST_NAME} characters.`,
      next: "Shorten it.",
    });
  await saveFile(labelsPath(log), JSON.stringify({ version: 1, ...labels, name }), 0o600);
}
