import { isAbsolute, join, posix } from "node:path";
import { inject, injectable } from "#kernel/api";
import { WORKSPACE, type Workspace } from "#kernel/contracts/kernel";
import type { ModelReply } from "#kernel/contracts/models";
import type { Run, RunHook } from "#kernel/contracts/runs";
import { instructionFilesIn } from "./find.ts";

/** Gives the model a folder's instructions when a call first touches that folder. */
@injectable()
export class NestedInstructions implements RunHook {
  /** Each folder is listed once in a run. */
  private readonly listed = new WeakMap<Run, Map<string, string[]>>();
  private readonly root: string;

  constructor(@inject(WORKSPACE) workspace: Workspace) {
    this.root = workspace.root;
  }

  async afterStep(_: ModelReply, run: Run): Promise<void> {
    const events = run.thread.activeEvents;
    const step = events.slice(events.findLastIndex(({ type }) => type === "assistant"));
    const touched = step
      .flatMap((event) => (event.type === "tool-start" ? event.effects : []))
      .flatMap((effect) => ("path" in effect ? [effect.path] : []));
    const files = new Set(touched.flatMap((path) => this.filesAbove(path, run)));
    if (!files.size) return;
    // A summary may have dropped those given before it.
    const since = events.slice(
      events.findLastIndex((event) => event.type === "compaction" && event.summarisedThrough > 0) + 1,
    );
    const given = since.flatMap((event) => (event.type === "instructions-given" ? event.paths : []));
    const paths = [...files].filter((path) => !given.includes(path));
    if (!paths.length) return;
    const text = (await (await import("./reader.ts")).InstructionReader.for(run, this.root)).text(paths, this.root);
    if (text)
      run.log.append({
        type: "reminder",
        text: `These instructions apply to the files in their own folders.\n\n${text}`,
      });
    run.log.append({ type: "instructions-given", paths });
  }

  private filesAbove(path: string, run: Run): string[] {
    if (path === "." || path.startsWith("..") || isAbsolute(path)) return [];
    const listed = this.listed.get(run) ?? new Map<string, string[]>();
    const files = listed.get(path) ?? [
      ...this.filesAbove(posix.dirname(path), run),
      ...instructionFilesIn(join(this.root, path)),
    ];
    this.listed.set(run, listed.set(path, files));
    return files;
  }
}
