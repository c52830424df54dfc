import { type ChildProcess, execFileSync, spawnSync } from "node:child_process";
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";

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
  const fields = stat
    ?.slice(stat.lastIndexOf(")") + 2)
    .split(" ")
    .map(Number);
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

/** Asks the command and its child processes to stop, waits for `grace`, then kills what is left. */
export async function stopProcessTree(
  { pid: root }: ChildProcess,
  mark: string,
  grace: () => Promise<void>,
): Promise<void> {
  if (!root) return;
  if (process.platform === "win32") {
    const taskkill = join(process.env.SystemRoot ?? "C:\\Windows", "System32/taskkill.exe");
    spawnSync(taskkill, ["/pid", String(root), "/T", "/F"], { stdio: "ignore", windowsHide: true });
    return;
  }
  const since = linuxProcess(root)[0]?.started;
  const tree = new Set([root]);
  const signalAll = (signal: NodeJS.Signals): void => {
    const all = attempt(processes) ?? [];
    for (const entry of all) if (entry.leader === root || carriesMark(entry, mark, since)) tree.add(entry.pid);
    for (const member of tree) for (const { pid, parent } of all) if (parent === member) tree.add(pid);
    const alive = all.filter(({ pid }) => tree.has(pid)).map(({ pid }) => pid);
    for (const pid of [-root, ...alive]) attempt(() => process.kill(pid, signal));
  };
  signalAll("SIGTERM");
  await grace();
  signalAll("SIGKILL");
}
