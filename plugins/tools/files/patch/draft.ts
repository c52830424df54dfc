// Works out what a patch's sections would make of each file, and changes nothing.
import { basename } from "node:path";
import { contentHash, SleepyError } from "#kernel/api";
import type { Paths, ResolvedPath } from "#kernel/contracts/files";
import type { Run } from "#kernel/contracts/runs";
import { contentOf } from "../content.ts";
import { isLink } from "../disk.ts";
import { changeAsShown } from "../editing.ts";
import { assertFree } from "../moves.ts";
import { locate, locateNew, locateToWrite, notFound, respellingNote } from "../names.ts";
import { rewrite } from "../rewrite.ts";
import { lastSeenHash, readStateOf } from "../seen.ts";
import type { FileChange } from "./commit.ts";
import { applyHunks } from "./hunks.ts";
import { type Hunk, type Section, sideOf } from "./parse.ts";

export interface DraftedChange extends FileChange {
  /** The tool that would make this change, and its arguments. */
  tool: "edit_file" | "write_file" | "delete_file";
  input: Record<string, string>;
  /** The hash of what the model knows the file to contain afterwards. */
  seenHash?: string;
}

function conflict(problem: string, next: string): SleepyError {
  return new SleepyError({ code: "patch.invalid", problem, next });
}

/** Adds the hunks to the arguments that hooks are given. */
function withHunks(input: Record<string, string>, hunks: Hunk[]): Record<string, string> {
  const side = (known: string | undefined, mark: "-" | "+"): string =>
    [known ?? [], ...hunks.map((hunk) => sideOf(hunk, mark))].flat().join("\n");
  return { ...input, old_string: side(input.old_string, "-"), new_string: side(input.new_string, "+") };
}

export class Draft {
  /** By the files' absolute paths before the patch. */
  private readonly byPath = new Map<string, DraftedChange>();

  constructor(
    private readonly paths: Paths,
    private readonly run: Run,
  ) {}

  get changes(): DraftedChange[] {
    return [...this.byPath.values()];
  }

  /** Returns the words that tell the model what the section did. */
  async add(section: Section): Promise<string> {
    const { file, note } = this.fileOf(section);
    return [await this.change(file, section), note].filter(Boolean).join(" ");
  }

  private fileOf(section: Section): { file: ResolvedPath; note?: string } {
    if (section.kind === "add") return locateToWrite(section.path, this.paths, this.run);
    const options = { keepLink: section.kind === "delete" || Boolean(section.moveTo) };
    const asked = this.paths.admit(section.path, options);
    // A file that this patch adds is not on disk yet.
    const file = this.byPath.has(asked.absolute) ? asked : locate(section.path, this.paths, options);
    return { file, note: respellingNote(section.path, file, this.paths) };
  }

  private async change(file: ResolvedPath, section: Section): Promise<string> {
    this.assertNotMoved(file);
    const earlier = this.byPath.get(file.absolute);
    const link = isLink(file.absolute);
    const before = earlier || link ? earlier?.before : await contentOf(file, this.run.scope);
    const now = earlier ? earlier.after : before;
    const keep = (change: Omit<DraftedChange, "file" | "before">): unknown =>
      this.byPath.set(file.absolute, { file, before, ...change });

    if (section.kind === "add") {
      const content = section.lines.map((line) => `${line}\n`).join("");
      const { after, text } = await rewrite(file, before, content, this.run);
      keep({ after, tool: "write_file", input: { content }, seenHash: contentHash(after) });
      return text;
    }
    if (section.kind === "delete") {
      if (!now && !link) throw notFound(file, this.paths);
      if (before || link) keep({ after: undefined, tool: "delete_file", input: {} });
      else this.byPath.delete(file.absolute);
      return `Deleted ${file.relative}.`;
    }
    if (link) throw conflict(`${file.relative} is a link.`, "Use move_file to move it.");
    if (!now) throw notFound(file, this.paths);
    const movedTo = section.moveTo ? this.destination(file, section.moveTo, Boolean(earlier)) : undefined;
    const { hunks } = section;
    const edited = hunks.length
      ? await changeAsShown(now, file.relative, this.run, async (shown) => applyHunks(shown, hunks, file.relative))
      : undefined;
    const after = edited?.after ?? now;
    // A patch keeps other people's changes but does not show them, so a file that was stale stays so.
    const stale = before && readStateOf(file, before, this.run) === "stale";
    const seenHash = stale || !edited ? lastSeenHash(file, this.run) : contentHash(after);
    keep({
      after,
      movedTo,
      tool: earlier?.tool ?? "edit_file",
      input: withHunks(earlier?.input ?? {}, hunks),
      seenHash,
    });
    const name = (movedTo ?? file).relative;
    const notes = [
      movedTo && `Moved ${file.relative} to ${name}.`,
      edited?.cells && `Edited ${name}: ${edited.cells}`,
      edited &&
        !edited.cells &&
        (edited.lines.length
          ? `Edited ${name} at line ${edited.lines.join(", ")}.`
          : `The text of ${name} is the same.`),
      edited?.doubt,
      stale && "The file has other changes since you read it.",
      edited?.note,
    ];
    return notes.filter(Boolean).join(" ");
  }

  private destination(from: ResolvedPath, path: string, isChanged: boolean): ResolvedPath | undefined {
    const to = locateNew(/[\\/]$/.test(path) ? path + basename(from.absolute) : path, this.paths);
    if (to.absolute === from.absolute) return undefined;
    this.assertNotMoved(to);
    if (isChanged || this.byPath.has(to.absolute)) throw this.movedTwice(isChanged ? from : to);
    assertFree({ from, to });
    return to;
  }

  private assertNotMoved(named: ResolvedPath): void {
    const isMoved = ({ file, movedTo }: FileChange): boolean =>
      Boolean(movedTo) && [file.absolute, movedTo?.absolute].includes(named.absolute);
    if (this.changes.some(isMoved)) throw this.movedTwice(named);
  }

  private movedTwice({ relative }: ResolvedPath): SleepyError {
    return conflict(`${relative} is part of a move, and is also in another section.`, "Use a second patch for that.");
  }
}
