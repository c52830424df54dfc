import { rmSync } from "node:fs";
import { codeOf, holds, messageOf, SleepyError } from "#kernel/api";
import type { EventData } from "#kernel/contracts/events";
import { GIT } from "#kernel/contracts/git";
import type { Run } from "#kernel/contracts/runs";
import { withDoubts, withoutKnown } from "./attribution.ts";
import { Baselines, indexSignatureOf } from "./baseline.ts";
import { type CommandText, pathsNamedBy } from "./command-text.ts";
import { type Differences, differencesSince, type Means, unrecordedBy } from "./differences.ts";
import { type Look, Looker } from "./look.ts";
import { CleanModes } from "./modes.ts";
import { HAS_MODES, type Store } from "./store.ts";
import { UnrecordedFiles } from "./unrecorded.ts";
import { addLine, createWatchFile, readLines, type Step, watchFiles } from "./watch-files.ts";

/** Where these hold, no checkpoint is ever taken and the user can change nothing about it, so a warning is enough. */
const NEVER_RECORDED = ["checkpoint.wide-folder", "git.missing", "config.missing-service"];

type Found = EventData["changes"];

interface Ending {
  found?: Found;
  /** The last look, if nobody else was changing files, so that it can be the next watch's first. */
  reusable?: Look;
}

/** Looks at the workspace before and after a piece of work. */
export interface Watch {
  /** If there is no checkpoint, this warns the user, or fails with `checkpoint.missing` when one is `required`. */
  begin(required: boolean): void;
  finish(output: string): Promise<Ending>;
}

interface Work {
  step: Step;
  command: CommandText;
  run: Run;
  /** The run that the user started: `run`, or its topmost parent. */
  top: Run;
}

function foundIn(
  step: Step & { within?: number },
  startedAt: number,
  { files, uncovered }: Differences,
): Found | undefined {
  if (!files.length && !uncovered.length) return undefined;
  return { ...step, startedAt, files, uncovered: uncovered.length ? uncovered : undefined, observed: true };
}

function warn({ thread, log }: Run, error: unknown): void {
  const text = `What commands change here cannot be undone. ${messageOf(error)}`;
  if (!thread.events.some((event) => event.type === "notice" && event.text === text))
    log.append({ type: "notice", level: "warning", text });
}

export class Watcher {
  private readonly unrecorded = new WeakMap<Run, UnrecordedFiles>();
  /** By the signature of each baseline's index. */
  private modes = new Map<string, CleanModes>();

  constructor(private readonly store: Store) {}

  async start(work: Work, fresh?: Look): Promise<Watch> {
    const { step, run, top } = work;
    const within = top.thread.events.at(-1)?.seq ?? 0;
    // It counts in the top thread's log, and would mean nothing in a subagent's.
    const placed = run.parent ? step : { ...step, within };
    let file: string | undefined;
    try {
      file = createWatchFile(this.store, top.thread.id);
      return await this.watch(work, { file, within, placed }, fresh);
    } catch (error) {
      if (file) rmSync(file, { force: true });
      return this.withoutCheckpoint(run, placed, error);
    }
  }

  async finishInterrupted(file: string, run: Run): Promise<Found | undefined> {
    const lines = readLines(file);
    const first = lines.find((line) => "look" in line);
    const found =
      first &&
      (await this.meansFor(run)
        .then((means) => differencesSince(first, means))
        .catch(unrecordedBy));
    rmSync(file, { force: true });
    if (!first || !found) return undefined;
    const doubt = "SleepyCode was stopped during the command, so this may have changed afterwards";
    const files = withoutKnown(found.files, lines, run.thread.id).map((change) => ({ ...change, doubt }));
    return foundIn(first.start, first.look.at, { ...found, files });
  }

  private async watch(
    { step, command, run, top }: Work,
    { file, within, placed }: { file: string; within: number; placed: Step },
    fresh?: Look,
  ): Promise<Watch> {
    const { store } = this;
    const thread = top.thread.id;
    const others = (): ReturnType<typeof watchFiles> => watchFiles(store).filter(({ path }) => path !== file);
    for (const other of others().filter(({ alive }) => alive)) {
      addLine(other.path, { overlap: thread });
      addLine(file, { overlap: other.thread });
    }
    const means = await this.meansFor(run);
    const known = this.unrecordedIn(top);
    const { ignored, ...look }: Look & { ignored?: string[] } =
      fresh && !known.needsListing ? fresh : await means.looker.first(known.needsListing);
    if (ignored) known.setIgnored(ignored);
    const named = pathsNamedBy(command, store.userFolder);
    const start = { look, unrecorded: known.before(look, named) };
    addLine(file, { start: { ...step, within }, ...start });
    if (!others().length) means.baselines.dropAllBut(look.baselines);
    const modes = this.modesFor(look, command, named);
    const startedAt = Date.now();

    const finish = async (output: string): Promise<Ending> => {
      const endedAt = Date.now();
      try {
        const { files, uncovered, after, consumed } = await differencesSince({ ...start, modes, command }, means);
        if (consumed.lost.length) known.listAgain();
        else known.refresh(consumed.changed.map(({ path }) => path));
        const lines = readLines(file);
        const overlapped = lines.some((line) => "overlap" in line && line.overlap !== thread);
        const own = withDoubts(withoutKnown(files, lines, thread), {
          root: store.root,
          command,
          output,
          startedAt,
          endedAt,
          overlapped,
          after,
        });
        const canReuse = !after.incomplete && lines.every((line) => "look" in line);
        return { found: foundIn(placed, look.at, { files: own, uncovered }), reusable: canReuse ? after : undefined };
      } catch (error) {
        warn(run, error);
        return { found: foundIn(placed, Date.now(), unrecordedBy(error)) };
      } finally {
        rmSync(file, { force: true });
      }
    };
    return { begin: () => undefined, finish };
  }

  private withoutCheckpoint(run: Run, step: Step, error: unknown): Watch {
    const ending: Ending = {};
    const code = codeOf(error) ?? "";
    return {
      begin: (required) => {
        if (required && !NEVER_RECORDED.includes(code))
          throw new SleepyError({
            code: "checkpoint.missing",
            problem: `No checkpoint could be taken, so what this changes cannot be undone. ${
              ["ENOSPC", "EDQUOT", "EFBIG"].includes(code)
                ? `There is not enough disk space in ${this.store.host.home}.`
                : messageOf(error)
            }`,
            cause: error,
          });
        warn(run, error);
        ending.found = foundIn(step, Date.now(), unrecordedBy(error));
      },
      finish: async () => ending,
    };
  }

  private async meansFor(run: Run): Promise<Means> {
    const { store } = this;
    const baselines = new Baselines(store, await run.scope.get(GIT));
    const maxFileBytes = run.settings.get("checkpointMaxFileBytes");
    return { store, baselines, maxFileBytes, looker: new Looker(store, baselines, maxFileBytes) };
  }

  private unrecordedIn(run: Run): UnrecordedFiles {
    const { events } = run.thread;
    const turn = events.slice(events.findLastIndex((event) => event.type === "user" && !event.steer));
    const known = this.unrecorded.get(run) ?? new UnrecordedFiles(this.store, turn[0]?.at ?? Infinity);
    this.unrecorded.set(run, known);
    // The file tools keep copies of the ignored files that they change.
    const edits = turn.flatMap((event) => (event.type === "changes" && !event.observed ? event.files : []));
    known.refresh(edits.map(({ path }) => path));
    return known;
  }

  private modesFor({ baselines }: Look, { text }: CommandText, named: string[]): CleanModes[] {
    const { store } = this;
    const inside = named.filter((path) => holds(store.root, path)).map((path) => store.pathOf(path));
    this.modes = new Map(
      baselines
        .filter(({ objects }) => HAS_MODES && objects)
        .map((baseline) => {
          const key = indexSignatureOf(baseline);
          const modes = this.modes.get(key) ?? new CleanModes(store, baseline);
          if (/\bchmod\b/.test(text)) modes.readAll();
          modes.update(inside.filter((path) => path.startsWith(baseline.prefix)));
          return [key, modes];
        }),
    );
    return [...this.modes.values()];
  }
}
