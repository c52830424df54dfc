import { execFileSync, spawnSync } from "node:child_process";
import { randomUUID } from "node:crypto";
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as delay } from "node:timers/promises";

/** How long a command has to clean up after it is asked to stop. */
export const GRACE_MS = 400;
const POLL_MS = 20;

interface Process {
  pid: number;
  parent: number;
  /** Its session on Linux, and its process group elsewhere. */
  leader: number;
  /** In clock ticks since boot; known on Linux only. */
  started?: number;
}

/** A process may end, or be another user's, at any step. */
function attempt<Result>(operation: () => Result): Result | undefined {
  try {
    return operation();
  } catch {
    return undefined;
  }
}

function linuxProcess(pid: number): Process[] {
  const stat = attempt(() => readFileSync(`/proc/${pid}/stat`, "latin1"));
  // The name before the last bracket may contain anything.
  const words = stat?.slice(stat.lastIndexOf(")") + 2).split(" ");
  // A zombie has ended, unless it has other threads. In a container, nothing may be there to remove it.
  const fields = words?.[0] === "Z" && words[17] === "1" ? undefined : words?.map(Number);
  return fields ? [{ pid, parent: fields[1] ?? 0, leader: fields[3] ?? 0, started: fields[19] }] : [];
}

function processes(): Process[] {
  if (process.platform === "linux") return readdirSync("/proc").map(Number).filter(Boolean).flatMap(linuxProcess);
  return execFileSync("/bin/ps", ["-A", "-o", "pid=,ppid=,pgid="], { encoding: "utf8" })
    .trim()
    .split("\n")
    .map((row) => {
      const [pid = 0, parent = 0, leader = 0] = row.trim().split(/\s+/).map(Number);
      return { pid, parent, leader };
    });
}

/** A daemon has left both its parent and its session, but still has the variable that marks the command. */
function carriesMark({ pid, started }: Process, mark: string, since: number | undefined): boolean {
  if (started === undefined || since === undefined || started < since) return false;
  return attempt(() => readFileSync(`/proc/${pid}/environ`).includes(`${mark}=`)) ?? false;
}

/** The name of a variable that a process's descendants inherit, by which they can be found. */
export const newMark = (): string => `SLEEPYCODE_COMMAND_${randomUUID().slice(-12)}`;

/** Whether any process is left in a command's group. Windows has no groups. */
export function hasMembers(group: number | undefined): boolean {
  if (!group || process.platform === "win32" || !attempt(() => process.kill(-group, 0))) return false;
  return process.platform !== "linux" || processes().some(({ leader }) => leader === group);
}

function isAlive(pid: number): boolean {
  return process.platform === "linux" ? linuxProcess(pid).length > 0 : (attempt(() => process.kill(pid, 0)) ?? false);
}

async function untilEnded(pids: number[]): Promise<void> {
  for (let waited = 0; waited < GRACE_MS && pids.some(isAlive); waited += POLL_MS) await delay(POLL_MS);
}

/** Asks `root`, its child processes and those with the mark to stop, waits for `grace`, then kills what is left. */
export async function stopProcessTree(root: number | undefined, mark: string, grace = untilEnded): Promise<void> {
  if (process.platform === "win32") {
    const taskkill = join(process.env.SystemRoot ?? "C:\\Windows", "System32/taskkill.exe");
    if (root) spawnSync(taskkill, ["/pid", String(root), "/T", "/F"], { stdio: "ignore", windowsHide: true });
    return;
  }
  if (!root && process.platform !== "linux") return;
  const since = linuxProcess(process.pid)[0]?.started;
  const tree = new Set(root ? [root] : []);
  const signalAll = (signal: NodeJS.Signals): number[] => {
    const all = attempt(processes) ?? [];
    for (const entry of all) if (entry.leader === root || carriesMark(entry, mark, since)) tree.add(entry.pid);
    for (const member of tree) for (const { pid, parent } of all) if (parent === member) tree.add(pid);
    const alive = all.filter(({ pid }) => tree.has(pid)).map(({ pid }) => pid);
    for (const pid of root ? [-root, ...alive] : alive) attempt(() => process.kill(pid, signal));
    return alive;
  };
  await grace(signalAll("SIGTERM"));
  if (tree.size) signalAll("SIGKILL");
}
