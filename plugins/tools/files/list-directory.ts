import { type Dirent, readdirSync } from "node:fs";
import { join } from "node:path";
import { inject, injectable, SleepyError } from "#kernel/api";
import { OPEN_CLASSES, PATHS, type Paths, type ResolvedPath } from "#kernel/contracts/files";
import type { Run } from "#kernel/contracts/runs";
import type { Plan, Tool, ToolInputs } from "#kernel/contracts/tools";
import { statOf } from "./disk.ts";
import { locate, notFound } from "./names.ts";
import { pageChars } from "./page.ts";

type Input = ToolInputs["list_directory"];

const MAX_DEPTH = 4;
/** A tree shows these without their contents. */
const NOT_EXPANDED = /^(?:\.git|node_modules|\.?venv|__pycache__|target|vendor)$/;

function label(entry: Dirent): string {
  return entry.name + (entry.isDirectory() ? "/" : entry.isSymbolicLink() ? " (link)" : "");
}

function foldersFirst(a: Dirent, b: Dirent): number {
  return Number(b.isDirectory()) - Number(a.isDirectory()) || (a.name < b.name ? -1 : 1);
}

@injectable()
export class ListDirectory implements Tool<Input> {
  constructor(@inject(PATHS) private readonly paths: Paths) {}

  prepare({ path = ".", offset = 1, depth = 1 }: Input, run: Run): Plan {
    const folder = locate(path, this.paths);
    const room = pageChars(run.settings.get("toolOutputMaxChars"));
    return {
      title: `List ${folder.relative}`,
      effects: [{ kind: "file.read", path: folder.absolute }],
      execute: async () => ({ text: this.list(folder, Math.max(1, offset), room, depth) }),
    };
  }

  private list(folder: ResolvedPath, first: number, room: number, depth: number): string {
    const stats = statOf(folder.absolute);
    if (!stats) throw notFound(folder, this.paths);
    if (!stats.isDirectory())
      throw new SleepyError({
        code: "file.not-a-folder",
        problem: `${folder.relative} is not a folder.`,
        next: "Use read_file.",
      });
    const entries = this.entriesOf(folder.absolute, Math.min(depth, MAX_DEPTH));
    const rows: string[] = [];
    let [used, hidden] = [0, 0];
    for (const [index, row] of entries.slice(first - 1).entries()) {
      if (!this.isOpen(row.path)) {
        hidden++;
        continue;
      }
      used += row.text.length + 1;
      if (used > room && rows.length) {
        rows.push(`[${entries.length} entries in total. Continue with offset=${first + index}.]`);
        break;
      }
      rows.push(row.text);
    }
    if (hidden) rows.push(`[Entries hidden by secret or ignore rules: ${hidden}.]`);
    return (
      rows.join("\n") || (entries.length ? `[There are only ${entries.length} entries.]` : "[The folder is empty.]")
    );
  }

  private entriesOf(folder: string, depth: number, indent = ""): { path: string; text: string }[] {
    return readdirSync(folder, { withFileTypes: true })
      .sort(foldersFirst)
      .flatMap((entry) => {
        const path = join(folder, entry.name);
        const opens = depth > 1 && entry.isDirectory() && !NOT_EXPANDED.test(entry.name) && this.isOpen(path);
        return [
          { path, text: indent + label(entry) },
          ...(opens ? this.entriesOf(path, depth - 1, `${indent}  `) : []),
        ];
      });
  }

  private isOpen(path: string): boolean {
    return OPEN_CLASSES.includes(this.paths.classify(path, { keepLink: true }).class);
  }
}
