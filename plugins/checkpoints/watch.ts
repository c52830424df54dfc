import { rmSync } from "node:fs";
import { messageOf } from "#kernel/api";
import type { EventData } from "#kernel/contracts/events";
import { GIT } from "#kernel/contracts/git";
import type { Run } from "#kernel/contracts/runs";
import { changedRepositories, compare, type Differences, doubtAbout, withoutKnown } from "./attribution.ts";
import { Baselines } from "./baseline.ts";
import { type Look, Looker } from "./look.ts";
import type { Store } from "./store.ts";
import { trackedVersions } from "./tracked-versions.ts";
import { addLine, createWatchFile, readLines, type Step, watchFiles } from "./watch-files.ts";

type Found = EventData["changes"];

interface Ending {
  found?: Found;
  /** The last look, if nobody else was changing files, so that it can be the next watch's first. */
  reusable?: Look;
}

interface Means {
  store: Store;
  baselines: Baselines;
  looker: Looker;
  maxFileBytes: number;
}

async function meansFor(store: Store, run: Run): Promise<Means> {
  const baselines = new Baselines(store, await run.scope.get(GIT));
  const maxFileBytes = run.settings.get("checkpointMaxFileBytes");
  return { store, baselines, maxFileBytes, looker: new Looker(store, baselines, maxFileBytes) };
}

async function differencesSince(before: Look, means: Means): Promise<Differences & { after: Look }> {
  const after = await means.looker.look(before);
  means.looker.remember(after);
  const copied = new Set(before.files.map(({ path }) => path));
  let rest = after.files.filter(({ path }) => !copied.has(path));
  let earlier = before.files;
  for (const baseline of before.baselines.toSorted((one, other) => other.prefix.length - one.prefix.length)) {
    const inside = rest.filter(({ path }) => path.startsWith(baseline.prefix));
    rest = rest.filter(({ path }) => !path.startsWith(baseline.prefix));
    earlier = earlier.concat(await trackedVersions(means, baseline, inside));
  }
  const { files, uncovered } = compare(earlier, after.files, before.at);
  return { files, uncovered: [...uncovered, ...changedRepositories(before, after)], after };
}

function unrecorded(error: unknown): Differences {
  return { files: [], uncovered: [{ path: ".", reason: messageOf(error) }] };
}

function foundIn(
  step: Step & { within?: number },
  startedAt: number,
  { files, uncovered }: Differences,
): Found | undefined {
  if (!files.length && !uncovered.length) return undefined;
  return { ...step, startedAt, files, uncovered: uncovered.length ? uncovered : undefined, observed: true };
}

/** Looks at the workspace before and after a piece of work. If it cannot, the work goes on and the user is told. */
export class Watch {
  private constructor(readonly finish: (words: string) => Promise<Ending>) {}

  static async start(store: Store, step: Step, run: Run, { thread }: Run, fresh?: Look): Promise<Watch> {
    const within = thread.events.at(-1)?.seq ?? 0;
    // It counts in the top thread's log, and would mean nothing in a subagent's.
    const placed = run.parent ? step : { ...step, within };
    const file = createWatchFile(store, thread.id);
    const giveUp = (error: unknown): Ending => {
      rmSync(file, { force: true });
      const text = `What commands change here cannot be undone. ${messageOf(error)}`;
      if (!run.thread.events.some((event) => event.type === "notice" && event.text === text))
        run.log.append({ type: "notice", level: "warning", text });
      return { found: foundIn(placed, Date.now(), unrecorded(error)) };
    };
    try {
      const others = (): ReturnType<typeof watchFiles> => watchFiles(store).filter(({ path }) => path !== file);
      for (const other of others().filter(({ alive }) => alive)) {
        addLine(other.path, { overlap: thread.id });
        addLine(file, { overlap: other.thread });
      }
      const means = await meansFor(store, run);
      const look = fresh ?? (await means.looker.look());
      addLine(file, { start: { ...step, within }, look });
      if (!others().length) means.baselines.dropAllBut(look.baselines);
      const started = Date.now();
      return new Watch(async (words) => {
        const tookMs = Date.now() - started;
        try {
          const { files, uncovered, after } = await differencesSince(look, means);
          const lines = readLines(file);
          const overlapped = lines.some((line) => "overlap" in line && line.overlap !== thread.id);
          const own = withoutKnown(files, lines, thread.id);
          for (const change of own) change.doubt ??= doubtAbout(change.path, { words, tookMs, overlapped });
          rmSync(file, { force: true });
          const wasAlone = lines.every((line) => "look" in line);
          return { found: foundIn(placed, look.at, { files: own, uncovered }), reusable: wasAlone ? after : undefined };
        } catch (error) {
          return giveUp(error);
        }
      });
    } catch (error) {
      const ending = giveUp(error);
      return new Watch(async () => ending);
    }
  }
}

export async function finishInterrupted(store: Store, file: string, run: Run): Promise<Found | undefined> {
  const lines = readLines(file);
  const first = lines.find((line) => "look" in line);
  const found =
    first &&
    (await meansFor(store, run)
      .then((means) => differencesSince(first.look, means))
      .catch(unrecorded));
  rmSync(file, { force: true });
  if (!first || !found) return undefined;
  const doubt = "SleepyCode was stopped during the command, so this may have changed afterwards";
  const files = withoutKnown(found.files, lines, run.thread.id).map((change) => ({ ...change, doubt }));
  return foundIn(first.start, first.look.at, { ...found, files });
}
