import { join } from "node:path";
import { contentHash } from "#kernel/api";
import { CHANGES } from "#kernel/contracts/changes";
import { GRAMMARS } from "#kernel/contracts/grammars";
import { WORKSPACE } from "#kernel/contracts/kernel";
import type { Run } from "#kernel/contracts/runs";

export interface FileState {
  /** Undefined where there is no file. */
  before: Buffer | undefined;
  after: Buffer | undefined;
  beforeMove?: Buffer;
}

/** What a turn has changed by any means, by absolute path. */
export class TurnFiles {
  private constructor(
    /** What each file contained before the turn. Undefined for one that the turn made. */
    readonly originals: Map<string, Buffer | undefined>,
    /** As `originals`, but a moved file has the content that it had under its old name. */
    readonly earlierContents: Map<string, Buffer | undefined>,
    /** The files that are a reason to check. A report or a log that a command left behind is not. */
    readonly toCheck: string[],
    /** The files that were made or removed. A move is one of each. */
    readonly madeOrRemoved: string[],
    /** Differs whenever one of `toCheck` does. */
    readonly version: string,
  ) {}

  /** The checkpoints know about commands, subagents and earlier runs. `edited` has this run's edits, even without them. */
  static async of(run: Run, edited: Map<string, FileState>): Promise<TurnFiles> {
    const { scope, thread } = run;
    const [{ root }, changes] = [await scope.get(WORKSPACE), await scope.find(CHANGES)];
    const turn = changes?.history(thread).findLast(({ rewound }) => !rewound)?.turn;
    const files = new Map(changes ? [] : edited);
    for (const { path, before, after, beforeMove, opaque } of (await changes?.files(thread, { turn })) ?? [])
      if (opaque !== "expired") files.set(join(root, path), { before, after, beforeMove });
    const all = [...files];
    const toCheck: typeof all = [];
    for (const [path, state] of all)
      if (state.before || edited.has(path) || (await scope.find(GRAMMARS))?.languageOf(path))
        toCheck.push([path, state]);
    return new TurnFiles(
      new Map(all.map(([path, { before }]) => [path, before])),
      new Map(all.map(([path, { before, beforeMove }]) => [path, beforeMove ?? before])),
      toCheck.map(([path]) => path),
      all.flatMap(([path, { before, after }]) => (before && after ? [] : path)),
      toCheck.map(([path, { after }]) => `${path} ${after && contentHash(after)}`).join("\n"),
    );
  }
}
