import { readdirSync, statSync } from "node:fs";
import { join } from "node:path";

const NAMES = ["agents.md", "claude.md", "claude.local.md", "agentcode.md"];
const OVERRIDE = "agents.override.md";

/** A folder's instruction files, whatever the letter case of their names. */
export function instructionFilesIn(folder: string): string[] {
  let present: string[];
  try {
    // Most paths are files, and a failed listing costs more than a stat.
    present = statSync(folder, { throwIfNoEntry: false })?.isDirectory() ? readdirSync(folder) : [];
  } catch {
    return [];
  }
  const named = (name: string): string[] => present.filter((each) => each.toLowerCase() === name);
  const names = named(OVERRIDE).length ? NAMES.with(0, OVERRIDE) : NAMES;
  return names.flatMap(named).map((name) => join(folder, name));
}
