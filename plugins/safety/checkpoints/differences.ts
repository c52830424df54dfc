// What has changed since the look that was taken before a command.
import { messageOf } from "#kernel/api";
import type { FileChange, FileNote } from "#kernel/contracts/changes";
import { changedRepositories, compare } from "./attribution.ts";
import type { Baselines } from "./baseline.ts";
import type { CommandText } from "./command-text.ts";
import type { Look, Looker } from "./look.ts";
import type { CleanModes } from "./modes.ts";
import { type Consumed, consumedOf, withSources } from "./sources.ts";
import { foldersAbove, type Store } from "./store.ts";
import { trackedVersions } from "./tracked-versions.ts";
import type { Unrecorded } from "./unrecorded.ts";

export interface Differences {
  files: FileChange[];
  uncovered: FileNote[];
}

export interface Means {
  store: Store;
  baselines: Baselines;
  looker: Looker;
  maxFileBytes: number;
}

/** All but the look may be missing after a kill. */
interface Start {
  look: Look;
  unrecorded?: Unrecorded;
  modes?: CleanModes[];
  command?: CommandText;
}

export function unrecordedBy(error: unknown): Differences {
  return { files: [], uncovered: [{ path: ".", reason: messageOf(error) }] };
}

export async function differencesSince(
  { look, unrecorded = { files: [], unlisted: [] }, modes = [], command }: Start,
  means: Means,
): Promise<Differences & { after: Look; consumed: Consumed }> {
  const { store, looker } = means;
  const gaps: FileNote[] = [];
  const after = await looker
    .second(
      look,
      modes.flatMap((each) => each.hiddenChanges()),
    )
    .catch((error: unknown) => {
      // The files that were copied hold the uncommitted work, and git is not needed to compare them.
      gaps.push({
        path: ".",
        reason: `Only files that already had uncommitted changes can be undone. ${messageOf(error)}`,
      });
      return looker.copiedFilesOnly(look);
    });
  const modeOf = (path: string): number | undefined =>
    modes.map((each) => each.get(path)).find((mode) => mode !== undefined);
  const copied = new Set(look.files.map(({ path }) => path));
  let rest = after.files.filter(({ path }) => !copied.has(path));
  let before = look.files;
  for (const baseline of look.baselines.toSorted((one, other) => other.prefix.length - one.prefix.length)) {
    const inside = rest.filter(({ path }) => path.startsWith(baseline.prefix));
    rest = rest.filter(({ path }) => !path.startsWith(baseline.prefix));
    before = before.concat(await trackedVersions(means, baseline, inside, modeOf));
  }

  const [listed, unlisted] = [new Set(unrecorded.files.map(({ path }) => path)), new Set(unrecorded.unlisted)];
  const wasIgnored = (path: string): boolean =>
    listed.has(path) || [path, ...foldersAbove(path)].some((each) => unlisted.has(each));
  const { files, uncovered } = compare(before, after.files, look.at, wasIgnored);
  const consumed = consumedOf(store, unrecorded.files);
  return {
    files: withSources(store, files, consumed, { before, after: after.files, command: command?.text ?? "" }),
    uncovered: [...gaps, ...uncovered, ...changedRepositories(look, after)],
    after,
    consumed,
  };
}
