// What a list shows of a thread, from the two ends of its log.
import { existsSync, readdirSync, statSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import { ifPresent } from "#kernel/api";
import type { ThreadHeader, ThreadStatus, ThreadSummary } from "#kernel/contracts/threads";
import { markerIn, readRecord } from "./identity.ts";
import { readLabels } from "./labels.ts";
import { completeLines, parseRecord } from "./log-format.ts";
import { readFrom } from "./thread-log.ts";

export const EXTENSION = ".jsonl";
const OPENING_BYTES = 16_384;
const CLOSING_BYTES = 65_536;

export function isStored(folder: string, id: string): boolean {
  return /^[\w-]+$/.test(id) && existsSync(join(folder, id + EXTENSION));
}

/** One for each workspace that has had a thread. */
export function threadFolders(home: string): string[] {
  const all = join(home, "threads");
  const entries = ifPresent(() => readdirSync(all, { withFileTypes: true })) ?? [];
  return entries.filter((entry) => !entry.isFile()).map(({ name }) => join(all, name));
}

export function storedLogs(folder: string): Pick<ThreadSummary, "id" | "path" | "updatedAt">[] {
  return (ifPresent(() => readdirSync(folder)) ?? [])
    .filter((name) => name.endsWith(EXTENSION))
    .map((name) => {
      const path = join(folder, name);
      return { id: basename(name, EXTENSION), path, updatedAt: ifPresent(() => statSync(path).mtimeMs) ?? 0 };
    });
}

/** A log's header and the start of its first prompt, without reading the rest. */
export function openingOf(path: string): { header?: ThreadHeader; name: string } {
  const bytes = readFrom(path, 0, OPENING_BYTES);
  const header = parseRecord(completeLines(bytes).lines[0] ?? "");
  // Matched as text, since a long prompt's line runs past the bytes read.
  const start = /"type":"user","text":"((?:[^"\\\n]|\\[^u]|\\u\w{4}){0,80})/.exec(bytes.toString())?.[1] ?? "";
  const name = (JSON.parse(`"${start}"`) as string).replace(/\s+/g, " ").trim();
  return { header: header?.type === "thread" ? header : undefined, name };
}

/** The folder that a log belongs to now. Its header names the one where it began. */
export function rootOf(log: string): string | undefined {
  return readRecord(markerIn(dirname(log)))?.path ?? openingOf(log).header?.workspace;
}

function statusOf(path: string, size: number, isLocked: boolean): ThreadStatus {
  const { lines } = completeLines(readFrom(path, Math.max(0, size - CLOSING_BYTES)));
  const last = parseRecord(
    lines.findLast((line) => /^[^[]{0,60}"type":"(run-|tool-|approval|question)/.test(line)) ?? "",
  );
  if (last?.type === "approval-request") return "waiting";
  if (isLocked) return last?.type === "question" ? "waiting" : "running";
  if (last?.type !== "run-end") return "unfinished";
  if (last.error?.code === "paused.approval") return "waiting";
  return last.status === "done" || last.status === "failed" ? last.status : "unfinished";
}

export function summaryOf(path: string, isLocked: boolean): ThreadSummary {
  const { size, mtimeMs } = statSync(path);
  const { seenRun: _seenRun, ...labels } = readLabels(path);
  const name = labels.name ?? openingOf(path).name;
  return {
    id: basename(path, EXTENSION),
    ...labels,
    name,
    path,
    updatedAt: mtimeMs,
    status: statusOf(path, size, isLocked),
  };
}
