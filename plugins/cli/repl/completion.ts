import { type Dirent, readdirSync } from "node:fs";
import { join } from "node:path";
import type { AutocompleteItem, AutocompleteProvider } from "@mariozechner/pi-tui";
import { COMMANDS } from "#kernel/contracts/commands";
import type { Workspace } from "#kernel/contracts/kernel";
import { plain } from "../text.ts";

/** The slash command or `@` path that ends at the cursor. */
function typedAt(lines: string[], row: number, column: number): string | undefined {
  const before = (lines[row] ?? "").slice(0, column);
  return /(?<!\S)@\S*$/.exec(before)?.[0] ?? (row === 0 && before.startsWith("/") ? before : undefined);
}

const fits = ({ value }: AutocompleteItem, typed: string): boolean =>
  value.toLowerCase().startsWith(typed.toLowerCase());

export function completionFor(workspace: Workspace): AutocompleteProvider {
  return {
    async getSuggestions(lines, row, column) {
      const prefix = typedAt(lines, row, column);
      if (!prefix) return null;
      const known = prefix.startsWith("@") ? pathsBeside(workspace.root, prefix) : await slashCommands(workspace);
      const items = known.filter((item) => fits(item, prefix)).sort((a, b) => a.value.localeCompare(b.value));
      return items.length ? { items, prefix } : null;
    },
    applyCompletion(lines, cursorLine, column, item) {
      const typed = typedAt(lines, cursorLine, column);
      // The list may lag behind fast typing, and Enter must not then run some other command.
      if (!typed || !fits(item, typed)) return { lines, cursorLine, cursorCol: column };
      const line = lines[cursorLine] ?? "";
      const before = line.slice(0, column - typed.length) + item.value + (item.value.endsWith("/") ? "" : " ");
      return { lines: lines.with(cursorLine, before + line.slice(column)), cursorLine, cursorCol: before.length };
    },
  };
}

async function slashCommands(workspace: Workspace): Promise<AutocompleteItem[]> {
  const commands = (await (await workspace.find(COMMANDS))?.list("slash")) ?? [];
  return commands.map(({ name, data }) => ({
    value: `/${name}`,
    label: `/${name}`,
    description: plain(data.description),
  }));
}

function pathsBeside(root: string, typed: string): AutocompleteItem[] {
  const folder = typed.slice(1, typed.lastIndexOf("/") + 1 || 1);
  const showHidden = typed[folder.length + 1] === ".";
  return entriesOf(join(root, folder))
    .filter(({ name }) => name === plain(name) && (showHidden || !name.startsWith(".")))
    .map((entry) => entry.name + (entry.isDirectory() ? "/" : ""))
    .map((label) => ({ value: `@${folder}${label}`, label }));
}

function entriesOf(folder: string): Dirent[] {
  try {
    return readdirSync(folder, { withFileTypes: true });
  } catch {
    return [];
  }
}
