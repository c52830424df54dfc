import { messageOf } from "#kernel/api";
import type { CheckpointClock, FileChange, FileNote } from "#kernel/contracts/changes";
import { GIT } from "#kernel/contracts/git";
import type { Run } from "#kernel/contracts/runs";
import { changedRepositories, compare } from "./attribution.ts";
import { Baselines } from "./baseline.ts";
import { clockOf } from "./clock.ts";
import type { CommandText } from "./command-text.ts";
import { type Snapshot, Snapshotter } from "./snapshot.ts";
import type { CleanModes } from "./modes.ts";
import { type SourceChanges, sourceChangesOf, withSources } from "./sources.ts";
import { foldersAbove, type Store } from "./store.ts";
import { trackedVersions } from "./tracked-versions.ts";
import type { Unrecorded } from "./unrecorded.ts";

export interface Differences {
  files: FileChange[];
  uncovered: FileNote[];
}

/** Everything except the snapshot may be missing after a kill. */
interface Start {
  snapshot: Snapshot;
  unrecorded?: Unrecorded;
  modes?: CleanModes[];
  command?: CommandText;
}

export function unrecordedBy(error: unknown): Differences {
  return { files: [], uncovered: [{ path: ".", reason: messageOf(error) }] };
}

/** Finds what has changed since the snapshot that was taken before a command. */
export class ChangeDetector {
  readonly snapshotter: Snapshotter;

  static async open(store: Store, run: Run): Promise<ChangeDetector> {
    const baselines = new Baselines(store, await run.scope.get(GIT));
    return new ChangeDetector(store, baselines, run.settings.get("checkpointMaxFileBytes"), await clockOf(run));
  }

  private constructor(
    readonly store: Store,
    readonly baselines: Baselines,
    readonly maxFileBytes: number,
    readonly clock: CheckpointClock,
  ) {
    this.snapshotter = new Snapshotter(store, baselines, maxFileBytes, clock);
  }

  async since({
    snapshot,
    unrecorded = { files: [], unlisted: [] },
    modes = [],
    command,
  }: Start): Promise<Differences & { after: Snapshot; consumed: SourceChanges }> {
    const { store, snapshotter } = this;
    const gaps: FileNote[] = [];
    const after = await snapshotter
      .takeAfter(
        snapshot,
        modes.flatMap((each) => each.hiddenChanges()),
      )
      .catch((error: unknown) => {
        // The files that were copied contain the uncommitted work, and git is not needed to compare them.
        gaps.push({
          path: ".",
          reason: `Only files that already had uncommitted changes can be undone. ${messageOf(error)}`,
        });
        return snapshotter.copiedFilesOnly(snapshot);
      });
    const modeOf = (path: string): number | undefined =>
      modes.map((each) => each.get(path)).find((mode) => mode !== undefined);
    const copied = new Set(snapshot.files.map(({ path }) => path));
    let rest = after.files.filter(({ path }) => !copied.has(path));
    let before = snapshot.files;
    for (const baseline of snapshot.baselines.toSorted((one, other) => other.prefix.length - one.prefix.length)) {
      const inside = rest.filter(({ path }) => path.startsWith(baseline.prefix));
      rest = rest.filter(({ path }) => !path.startsWith(baseline.prefix));
      before = before.concat(await trackedVersions(this, baseline, inside, modeOf));
    }

    const [listed, unlisted] = [new Set(unrecorded.files.map(({ path }) => path)), new Set(unrecorded.unlisted)];
    const wasIgnored = (path: string): boolean =>
      listed.has(path) || [path, ...foldersAbove(path)].some((each) => unlisted.has(each));
    const { files, uncovered } = compare(before, after.files, snapshot.at, wasIgnored, this.clock);
    const consumed = sourceChangesOf(store, unrecorded.files);
    return {
      files: withSources(store, files, consumed, { before, after: after.files, command: command?.text ?? "" }),
      uncovered: [...gaps, ...uncovered, ...changedRepositories(snapshot, after)],
      after,
      consumed,
    };
  }
}
