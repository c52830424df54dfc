// Each command in progress has a file. Any process that changes the workspace meanwhile reports it there.
import fs from "node:fs";
import { join } from "node:path";
import { codeOf, ifPresent, isRecord } from "#kernel/api";
import type { FileChange } from "#kernel/contracts/changes";
import type { Snapshot } from "./snapshot.ts";
import { readIfPossible, type Store } from "./store.ts";
import type { Unrecorded } from "./unrecorded.ts";

export interface Step {
  title: string;
  callId?: string;
}

export type WatchLine =
  /** `look` is the stored name of the snapshot from before the command. */
  | { start: Step & { within: number }; look: Snapshot; unrecorded?: Unrecorded }
  /** Made by the thread `by` or its subagents. With no `by` it is the user's save, whose `before` is unknown. */
  | { changes: FileChange[]; by?: string }
  /** This thread started a command too. */
  | { overlap: string };

export interface WatchFile {
  path: string;
  thread: string;
  alive: boolean;
}

function isAlive(pid: number): boolean {
  try {
    return process.kill(pid, 0);
  } catch (error) {
    return codeOf(error) === "EPERM";
  }
}

export function watchFiles({ own }: Pick<Store, "own">): WatchFile[] {
  const folder = join(own, "running");
  const entries = fs.existsSync(folder) ? ifPresent(() => fs.readdirSync(folder, { withFileTypes: true })) : [];
  return (entries ?? [])
    .filter((entry) => entry.isFile())
    .map(({ name }) => {
      const [thread = "", pid] = name.split("+");
      return { path: join(folder, name), thread, alive: isAlive(Number(pid)) };
    });
}

export function createWatchFile(store: Store, thread: string): string {
  const folder = join(store.own, "running");
  const path = join(folder, [thread, process.pid, Math.random().toString(36).slice(2)].join("+"));
  store.makeFolder(folder);
  fs.writeFileSync(path, "");
  return path;
}

export function addLine(path: string, line: WatchLine): void {
  // The command may have ended, and its file must not come back.
  const file = ifPresent(() => fs.openSync(path, fs.constants.O_WRONLY | fs.constants.O_APPEND));
  if (file === undefined) return;
  try {
    fs.writeFileSync(file, `\n${JSON.stringify(line)}`);
  } finally {
    fs.closeSync(file);
  }
}

export function announce(store: Store, line: WatchLine): void {
  for (const { path } of watchFiles(store)) addLine(path, line);
}

function isWatchLine(line: unknown): line is WatchLine {
  if (!isRecord(line)) return false;
  const files = isRecord(line.look) && isRecord(line.start) ? line.look.files : line.changes;
  return Array.isArray(files) ? files.every(isRecord) : typeof line.overlap === "string";
}

export function readLines(path: string): WatchLine[] {
  return (readIfPossible(path)?.toString() ?? "").split("\n").flatMap((text) => {
    try {
      const line: unknown = JSON.parse(text);
      return isWatchLine(line) ? [line] : [];
    } catch {
      // Its writer was killed halfway.
      return [];
    }
  });
}
