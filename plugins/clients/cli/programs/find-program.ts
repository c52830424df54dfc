import { existsSync } from "node:fs";
import { delimiter, isAbsolute, join } from "node:path";
import type { Host } from "#kernel/contracts/kernel";

export type Environment = Host["env"];

/** The path of the first of `names` that is installed. A relative folder is skipped, because it would be the project's. */
export function findProgram(names: string[], env: Environment): string | undefined {
  const folders = (env.PATH ?? env.Path ?? "").split(delimiter).filter((folder) => isAbsolute(folder));
  const extension = process.platform === "win32" ? ".exe" : "";
  return names
    .flatMap((name) => folders.map((folder) => join(folder, name + extension)))
    .find((path) => existsSync(path));
}

/** The command line of the user's editor, if there is one. */
export function findEditor(env: Environment): string | undefined {
  const chosen = env.VISUAL?.trim() || env.EDITOR?.trim();
  if (chosen) return chosen;
  const found = findProgram(process.platform === "win32" ? ["notepad"] : ["editor", "nano", "vi"], env);
  return found && `"${found}"`;
}
