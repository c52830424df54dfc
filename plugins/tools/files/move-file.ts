import fs from "node:fs";
import { basename, join, posix } from "node:path";
import { isDeepStrictEqual } from "node:util";
import { holds, inject, injectable, SleepyError } from "#kernel/api";
import { FILES, OPEN_CLASSES, PATHS, type Paths, type ResolvedPath } from "#kernel/contracts/files";
import type { Run } from "#kernel/contracts/runs";
import type { Plan, Tool, ToolInputs } from "#kernel/contracts/tools";
import { assertStillAt, contentOf } from "./content.ts";
import { entryAt, isLink } from "./disk.ts";
import { assertFree, type Move, moveParts, rename, saveUnsaved } from "./moves.ts";
import { locate, locateNew, notFound } from "./names.ts";
import { count } from "./page.ts";
import { lastSeenHash, seenAll } from "./seen.ts";
import { unignoredNote } from "./unignored.ts";
import { changedMeanwhile } from "./workspace-files.ts";

type Input = ToolInputs["move_file"];

/** Each file is judged by policy and copied for undo. */
const MAX_FILES = 500;
const MAX_MEGABYTES = 50;

interface MovedFile extends Move {
  content: Buffer;
  link: boolean;
}

function notMoved({ relative }: ResolvedPath, because: string, next: string): SleepyError {
  return new SleepyError({ code: "file.not-moved", problem: `${relative} was not moved, because ${because}.`, next });
}

/** The files and links in a folder, from that folder. For a file or a link, the one name is empty. */
function* namesUnder(path: string, name = ""): Generator<string> {
  if (!entryAt(join(path, name))?.isDirectory()) yield name;
  else for (const entry of fs.readdirSync(join(path, name)).sort()) yield* namesUnder(path, posix.join(name, entry));
}

@injectable()
export class MoveFile implements Tool<Input> {
  constructor(@inject(PATHS) private readonly paths: Paths) {}

  async prepare(input: Input, run: Run): Promise<Plan> {
    const from = locate(input.from, this.paths, { keepLink: true });
    const entry = entryAt(from.absolute);
    if (!entry) throw notFound(from, this.paths);
    const intoFolder =
      /[\\/]$/.test(input.to) && (!entry.isDirectory() || entryAt(this.paths.admit(input.to).absolute));
    const to = locateNew(intoFolder ? input.to + basename(from.absolute) : input.to, this.paths);
    const move = { from, to };
    if (from.absolute === to.absolute) throw notMoved(from, "the new path is the same", "Give a different path.");
    if (holds(from.absolute, to.absolute) && to.absolute.length > from.absolute.length)
      throw notMoved(from, `${to.relative} is inside it`, "Move it to another name first.");
    assertFree(move);

    const moved = await this.filesOf(move, run);
    if (!moved.length) throw notMoved(from, "it contains no files", "Use run_command.");
    const parts = moved.flatMap((file) => moveParts(file, file.link ? undefined : file.content, file.content));
    const hashes = new Map<string, string | undefined>();
    for (const file of moved)
      hashes.set(file.from.relative, undefined).set(file.to.relative, lastSeenHash(file.from, run));
    const what = `${from.relative} to ${to.relative}${entry.isDirectory() ? ` (${count(moved.length, "file")})` : ""}`;
    return {
      title: `Move ${what}`,
      effects: parts.flatMap(({ effects }) => effects),
      parts,
      execute: async () => {
        for (const end of [from, to]) assertStillAt(end.absolute, this.paths, { keepLink: true });
        if (!isDeepStrictEqual(await this.filesOf(move, run), moved)) throw changedMeanwhile(from.relative);
        const files = await run.scope.get(FILES);
        for (const file of moved) if (!file.link) await saveUnsaved(file.from.absolute, file.content, files);
        await rename(move, run.scope);
        const notes = [
          `Moved ${what}. Imports and other references were not changed.`,
          await unignoredNote(moved, run.scope),
        ];
        return { text: notes.filter(Boolean).join(" "), details: seenAll(hashes) };
      },
    };
  }

  private async filesOf({ from, to }: Move, run: Run): Promise<MovedFile[]> {
    const files: MovedFile[] = [];
    let bytes = 0;
    for (const name of namesUnder(from.absolute)) {
      const source = this.paths.classify(join(from.absolute, name), { keepLink: true });
      if (!OPEN_CLASSES.includes(source.class))
        throw notMoved(from, "it contains a protected file", "Move the other files one by one, or ask the user.");
      // Resolving the new path would bring back the old letter case.
      const target = { ...to, absolute: join(to.absolute, name), relative: posix.join(to.relative, name) };
      const link = isLink(source.absolute);
      bytes += entryAt(source.absolute)?.size ?? 0;
      if (files.length === MAX_FILES || bytes > MAX_MEGABYTES * 2 ** 20)
        throw notMoved(
          from,
          `one move takes at most ${MAX_FILES} files and ${MAX_MEGABYTES} MB`,
          "Use git mv or mv with run_command.",
        );
      const content = link ? fs.readlinkSync(source.absolute, "buffer") : await contentOf(source, run.scope, Infinity);
      if (!content) throw changedMeanwhile(source.relative);
      files.push({ from: source, to: target, content, link });
    }
    return files;
  }
}
