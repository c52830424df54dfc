import { isAbsolute, join } from "node:path";
import { codeOf, contentHash, messageOf } from "#kernel/api";
import type { FileChange, ReplacedFile } from "#kernel/contracts/changes";
import type { EventData } from "#kernel/contracts/events";
import { EDITOR_BUFFERS } from "#kernel/contracts/files";
import { WORKSPACE } from "#kernel/contracts/kernel";
import { type Run, topOf } from "#kernel/contracts/runs";
import type { Effect, FileDelete, FileWrite, PreparedCall, ToolContext, ToolResult } from "#kernel/contracts/tools";
import type { CommandText } from "./command-text.ts";
import type { Snapshot } from "./snapshot.ts";
import { entryAt, HAS_MODES, sameContent, type Store, versionOf } from "./store.ts";
import type { Watch, Watcher } from "./watch.ts";
import { announce, type Step, watchFiles } from "./watch-files.ts";

/** Listing the store is slow, so the storage limit is checked each time this share of it has been added. */
const PRUNE_SHARE = 0.05;

type Edit = FileWrite | FileDelete;

const isEdit = (effect: Effect): effect is Edit => effect.kind === "file.write" || effect.kind === "file.delete";
const mayChangeAnything = (effect: Effect): boolean =>
  effect.kind === "command" || (effect.kind === "other" && (effect.risk ?? "R3") > "R1");

/** A replaced file looks new, so the policy of this run and of its parents must know not to take it for their own. */
function logReplaced(run: Run, files: ReplacedFile[]): void {
  try {
    run.log.append({ type: "files-replaced", files });
  } catch (error) {
    if (codeOf(error) !== "thread.released") throw error;
  }
  if (run.parent) logReplaced(run.parent, files);
}

/** Turns calls and hooks into `changes` events. */
export class Recorder {
  /** Work that starts while its run is being watched joins that watch. */
  private readonly watches = new WeakMap<Run, { watch: Promise<Watch>; users: number; output: string[] }>();
  private readonly edits = new WeakMap<Run, { callId: string; hooked: boolean }>();

  /** The snapshots after commands that are still being taken. */
  private readonly closing = new Set<Promise<Snapshot | undefined>>();

  private readonly editing = new Set<Promise<unknown>>();

  private watcher?: Promise<Watcher>;
  /** The user has agreed that calls may run when no checkpoint can be taken. */
  private mayRunUnrecorded = false;

  constructor(private readonly store: Store) {}

  editStage(call: PreparedCall, run: Run, next: () => Promise<ToolResult>): Promise<ToolResult> {
    const edit = this.edit(call.effects.filter(isEdit), { title: call.title, callId: call.id }, run, next);
    const ended = edit.catch(() => undefined).finally(() => this.editing.delete(ended));
    this.editing.add(ended);
    return edit;
  }

  /** When this returns, every logged edit has been made. */
  async waitForEdits(): Promise<void> {
    while (this.editing.size) await Promise.all(this.editing);
  }

  async commandStage(call: PreparedCall, context: ToolContext, next: () => Promise<ToolResult>): Promise<ToolResult> {
    if (!call.effects.some(mayChangeAnything)) return next();
    const shell = call.effects.find((effect) => effect.kind === "command");
    const command = { text: shell?.command ?? JSON.stringify(call.input), cwd: shell?.cwd ?? this.store.root };
    const attempt = (required: boolean): Promise<ToolResult> =>
      this.track(
        context.run,
        next,
        { title: call.title, callId: call.id },
        { command, required, outputOf: ({ text }) => text },
      );
    try {
      return await attempt(!this.mayRunUnrecorded);
    } catch (error) {
      if (codeOf(error) !== "checkpoint.missing" || !context.confirm) throw error;
      const { remember } = await context.confirm(messageOf(error), "running without a checkpoint");
      this.mayRunUnrecorded ||= remember === true;
      // The user may have removed the cause before they answered.
      return attempt(false);
    }
  }

  /** `call` is missing for a hook. With `required`, the work does not start without a checkpoint. */
  async track<Result>(
    run: Run,
    work: () => Promise<Result>,
    step: Step,
    call?: { command: CommandText; required: boolean; outputOf: (result: Result) => string },
  ): Promise<Result> {
    const edit = this.edits.get(run);
    if (edit) edit.hooked = true;
    const shared = this.watches.get(run) ?? {
      watch: this.startWatch(run, { callId: edit?.callId, ...step }, call?.command),
      users: 0,
      output: [],
    };
    this.watches.set(run, shared);
    shared.users++;
    try {
      (await shared.watch).begin(call?.required ?? false);
      const result = await work();
      shared.output.push(call?.outputOf(result) ?? "");
      return result;
    } finally {
      if (!--shared.users) {
        this.watches.delete(run);
        const closing = this.close(run, shared.watch, shared.output.join("\n"));
        const settled = closing.catch(() => undefined).finally(() => this.closing.delete(settled));
        this.closing.add(settled);
        // The model need not wait for the snapshot after its command. The next change does, and so does the run's end.
        if (call && !run.parent) run.defer(closing);
        else await closing;
      }
    }
  }

  /** Waits for snapshots in progress. If there was exactly one, returns it, since it is as fresh as a new one. */
  async waitForSnapshots(): Promise<Snapshot | undefined> {
    const snapshots = await Promise.all(this.closing);
    return snapshots.length === 1 ? snapshots[0] : undefined;
  }

  userSaved(path: string, content: Buffer): void {
    if (!watchFiles(this.store).length || this.isOutside(path)) return;
    const fits = content.length <= this.store.workspace.settings.get("checkpointMaxFileBytes");
    announce(this.store, {
      changes: [{ path, after: { hash: fits ? this.store.putIfPossible(content) : contentHash(content) } }],
    });
  }

  /** Records what a command had changed when this thread's last process died. */
  async recover(run: Run): Promise<void> {
    if (run.parent) return;
    for (const { path, thread, alive } of watchFiles(this.store)) {
      if (alive || thread !== run.thread.id) continue;
      const found = await (await this.loadWatcher()).finishInterrupted(path, run);
      if (found) run.log.append({ type: "changes", ...found });
    }
  }

  private loadWatcher(): Promise<Watcher> {
    return (this.watcher ??= import("./watch.ts").then(({ Watcher }) => new Watcher(this.store)));
  }

  private async startWatch(run: Run, step: Step, command = { text: "", cwd: this.store.root }): Promise<Watch> {
    const fresh = await this.waitForSnapshots();
    await this.recover(run);
    return (await this.loadWatcher()).start({ step, command, run, top: topOf(run) }, fresh);
  }

  private async close(run: Run, watch: Promise<Watch>, output: string): Promise<Snapshot | undefined> {
    const { found, replaced, reusable } = await (await watch).finish(output);
    if (found) await this.log(run, found);
    if (replaced?.length) logReplaced(run, replaced);
    return (await this.keepWithinLimit(run)) ? undefined : reusable;
  }

  /** The record comes first, so that a crash cannot leave an edit that undo does not know of. */
  private async edit(
    edits: Edit[],
    step: Required<Step>,
    run: Run,
    next: () => Promise<ToolResult>,
  ): Promise<ToolResult> {
    await this.waitForSnapshots();
    await this.recover(run);
    const hasEditor = await this.store.workspace.find(EDITOR_BUFFERS);
    const declared = edits.map((edit) => ({ edit, path: this.store.pathOf(edit.path) }));
    const files = declared.flatMap(({ edit, path }) => (this.isOutside(path) ? [] : [this.changeOf(edit, path)]));
    const uncovered = declared.flatMap(({ path }) =>
      this.isOutside(path) ? [{ path, reason: "it is outside the workspace" }] : [],
    );
    const record = { ...step, startedAt: Date.now(), ...(hasEditor && { inEditor: true }) };
    const logged = await this.log(run, { ...record, files, uncovered: uncovered.length ? uncovered : undefined });
    const state = { callId: step.callId, hooked: false };
    this.edits.set(run, state);
    let result: ToolResult | undefined;
    try {
      return (result = await next());
    } finally {
      this.edits.delete(run);
      for (const { path, before, after } of files) {
        const now = this.store.capture(join(this.store.root, path));
        if (sameContent(now, after) || this.changedSince(run, logged.get(run), path)) continue;
        if (!result || result.failed || sameContent(now, before))
          for (const [each, of] of logged) each.log.append({ type: "changes-void", changes: [{ of, path }] });
        // An editor that formats on save writes more than was declared.
        else if (!state.hooked) await this.log(run, { ...record, files: [{ path, before: after, after: now }] });
      }
      await this.keepWithinLimit(run);
    }
  }

  private changeOf(edit: Edit, path: string): FileChange {
    const stats = entryAt(edit.path);
    const mode = HAS_MODES && stats?.isFile() ? stats.mode & 0o777 : undefined;
    const movedFrom = edit.kind === "file.write" && edit.movedFrom ? this.store.pathOf(edit.movedFrom) : undefined;
    // What is moved keeps its mode, and a link stays a link.
    const source = edit.kind === "file.write" && edit.movedFrom && entryAt(edit.movedFrom);
    if (source)
      return {
        path,
        before: this.store.capture(edit.path, stats),
        after: versionOf(this.store.put(edit.after), source),
        movedFrom,
      };
    return {
      path,
      before: edit.before ? { hash: this.store.put(edit.before), mode } : this.store.capture(edit.path, stats),
      after: edit.kind === "file.write" ? { hash: this.store.put(edit.after), mode } : undefined,
      movedFrom,
    };
  }

  private changedSince(run: Run, seq: number | undefined, path: string): boolean {
    const last = run.thread.events.findLast(
      (event) => event.type === "changes" && event.files.some((file) => file.path === path),
    );
    return last?.seq !== seq;
  }

  /** Logs to the run and to its parents in this workspace, and returns the event's number in each. */
  private async log(run: Run, record: EventData["changes"]): Promise<Map<Run, number>> {
    const logged = new Map([[run, run.log.append({ type: "changes", ...record }).seq]]);
    for (let parent = run.parent; parent; parent = parent.parent) {
      const copy = {
        ...record,
        title: `${run.agent.name}: ${record.title}`,
        callId: record.callId && `${run.thread.id}/${record.callId}`,
      };
      try {
        if ((await parent.scope.get(WORKSPACE)).root === this.store.root)
          logged.set(parent, parent.log.append({ type: "changes", ...copy }).seq);
      } catch (error) {
        if (codeOf(error) !== "thread.released") throw error;
      }
    }
    if (record.files.length) announce(this.store, { changes: record.files, by: topOf(run).thread.id });
    return logged;
  }

  /** Returns whether copies may have been deleted. */
  private async keepWithinLimit(run: Run): Promise<boolean> {
    const limit = run.settings.get("checkpointStorageBytes");
    // By chance, so that many short processes, which each add little, need no shared count.
    const isDue = Math.random() * limit * PRUNE_SHARE < this.store.added;
    this.store.added = 0;
    if (isDue) (await import("./prune.ts")).prune(this.store, limit);
    return isDue;
  }

  private isOutside(path: string): boolean {
    return path.split("/")[0] === ".." || isAbsolute(path);
  }
}
