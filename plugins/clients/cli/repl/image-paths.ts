import { statSync } from "node:fs";
import { homedir } from "node:os";
import { resolve } from "node:path";
import { fileURLToPath } from "node:url";

const IMAGE_NAME = /\.(png|jpe?g|gif|webp)$/i;
const LONGEST_PASTE = 8192;
/** Only ASCII spaces part words, because a macOS screenshot's name has a narrow one that no terminal escapes. */
const WORD = /(?:'[^']*'|"[^"]*"|\\.|[^ \t\r\n'"])+/g;

/** Undoes a shell's quoting. A backslash is a separator on Windows. */
function unquoted(word: string): string {
  return word.replace(
    /'([^']*)'|"([^"]*)"|\\(.)/g,
    (all, single?: string, double?: string, escaped?: string) =>
      single ?? double ?? (process.platform === "win32" ? all : (escaped ?? "")),
  );
}

function imageAt(name: string, root: string): string | undefined {
  if (!IMAGE_NAME.test(name)) return undefined;
  try {
    const path = name.startsWith("file://") ? fileURLToPath(name) : resolve(root, name.replace(/^~(?=[\\/])/, homedir));
    return statSync(path).isFile() ? path : undefined;
  } catch {
    return undefined;
  }
}

/** The image files that were dropped on the terminal, which pastes their paths. Empty if the paste has anything else. */
export function imagePathsIn(pasted: string, root: string): string[] {
  if (pasted.length > LONGEST_PASTE) return [];
  const whole = imageAt(pasted.trim(), root);
  if (whole) return [whole];
  const paths = (pasted.match(WORD) ?? []).map((word) => imageAt(unquoted(word), root));
  return paths.every((path) => path !== undefined) ? paths : [];
}
