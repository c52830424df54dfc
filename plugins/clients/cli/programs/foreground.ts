import { spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync } from "node:fs";
import { isAbsolute } from "node:path";
import type { Output } from "../output.ts";
import type { Environment } from "./find-program.ts";

const KEY_SIGNALS = ["SIGINT", "SIGQUIT"] as const;
/** What the shell exits with when it cannot run a program. */
const NOT_RUN = process.platform === "win32" ? [9009] : [126, 127];

export interface ForegroundOptions {
  /** The last argument. */
  file?: string;
  /** Replaces the keyboard as standard input. */
  input?: string;
  env?: Environment;
}

/** Runs a command line from the user's environment, such as `code -w`, on the terminal of `output`. */
export async function runInForeground(
  command: string,
  output: Output,
  { file, input, env }: ForegroundOptions,
): Promise<"done" | "failed" | "missing"> {
  // A path with spaces is often set without quotes.
  const program = isAbsolute(command) && existsSync(command) ? `"${command}"` : command;
  const argument = process.platform === "win32" ? '"%SLEEPYCODE_FILE%"' : '"$SLEEPYCODE_FILE"';
  const line = file ? `${program} ${argument}` : program;
  const restoreSignals = leaveKeysToChild();
  try {
    // Without the trap, Ctrl-C would end the shell while the program still has the terminal.
    const child = spawn(process.platform === "win32" ? line : `trap : INT QUIT; ${line}`, {
      shell: true,
      // Windows would look for the program in the project first.
      env: { ...output.env, ...env, SLEEPYCODE_FILE: file, NoDefaultCurrentDirectoryInExePath: "1" },
      stdio: [input === undefined ? "inherit" : "pipe", output.stream, output.stream],
    });
    // A pager may be closed before it has read everything.
    child.stdin?.on("error", () => {}).end(input);
    await once(child, "exit");
    if (child.exitCode === 0) return "done";
    return NOT_RUN.includes(child.exitCode ?? 0) ? "missing" : "failed";
  } finally {
    restoreSignals();
  }
}

/** The terminal sends Ctrl-C to this process too, but it is meant for the program in front. */
function leaveKeysToChild(): () => void {
  const ignore = (): void => {};
  const taken = KEY_SIGNALS.map((name) => ({ name, listeners: process.listeners(name) }));
  for (const { name, listeners } of taken) {
    process.on(name, ignore);
    for (const listener of listeners) process.off(name, listener);
  }
  return () => {
    for (const { name, listeners } of taken) {
      for (const listener of listeners) process.on(name, listener);
      process.off(name, ignore);
    }
  };
}
