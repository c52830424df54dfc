import { type ChildProcess, spawn } from "node:child_process";
import type { Socket } from "node:net";

/** Each line lists the process groups now running. The input ends when this process does, however it dies. */
const SCRIPT = 'while read -r line; do groups=$line; done; for group in $groups; do kill -s KILL -- "-$group"; done';

const running = new Set<number>();
let watchdog: Socket | undefined;

function startWatchdog(): Socket {
  const child = spawn("/bin/sh", ["-c", SCRIPT], {
    cwd: "/",
    env: {},
    detached: true,
    stdio: ["pipe", "ignore", "ignore"],
  });
  const forget = (): void => (watchdog = undefined);
  child.on("error", forget).on("exit", forget).unref();
  return (child.stdin as Socket).on("error", forget).unref();
}

function report(): void {
  (watchdog ??= startWatchdog()).write(`${[...running].join(" ")}\n`);
}

/** Until the result is called, the command dies if we do. On Windows, Node's job object ends the shell. */
export function stopOnExit({ pid }: ChildProcess): () => void {
  if (!pid || process.platform === "win32") return () => {};
  running.add(pid);
  report();
  return () => {
    running.delete(pid);
    report();
  };
}
