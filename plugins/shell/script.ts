import { spawn } from "node:child_process";
import { randomUUID } from "node:crypto";
import { once } from "node:events";
import { setTimeout as delay } from "node:timers/promises";
import type { ScriptOptions, ScriptResult } from "#kernel/contracts/shell";
import { commandEnvironment } from "./environment.ts";
import { endTree } from "./process-tree.ts";
import { endWithUs } from "./watchdog.ts";

const MAX_CHARS = 1024 * 1024;
const SETTLE_MS = 300;

export async function runScript(
  [program = "", ...args]: string[],
  options: ScriptOptions,
  withheld: string[],
): Promise<ScriptResult> {
  const { cwd, input = "", timeoutSeconds, signal } = options;
  signal?.throwIfAborted();
  const mark = `SLEEPYCODE_SCRIPT_${randomUUID().slice(-12)}`;
  const env = { ...commandEnvironment(options.env ?? {}, withheld), PWD: cwd, [mark]: "1" };
  const child = spawn(program, args, { cwd, env, detached: process.platform !== "win32", windowsHide: true });
  await once(child, "spawn");
  const release = endWithUs(child);
  const output = { stdout: "", stderr: "" };
  for (const name of ["stdout", "stderr"] as const)
    child[name]
      .setEncoding("utf8")
      .on("data", (text: string) => (output[name] = (output[name] + text).slice(-MAX_CHARS)));
  // A script need not read its input.
  child.stdin.on("error", () => undefined).end(input);

  const closed = new Promise<void>((resolve) => child.once("close", resolve));
  // A child left in the background may hold the streams open for ever.
  const settled = (): Promise<void> => Promise.race([closed, delay(SETTLE_MS, undefined, { ref: false })]);
  const stop = new AbortController();
  const cancel = (): void => stop.abort();
  const timer = setTimeout(cancel, timeoutSeconds * 1000);
  signal?.addEventListener("abort", cancel);
  if (signal?.aborted) cancel();
  const stopped = await once(child, "exit", { signal: stop.signal }).then(
    () => false,
    () => true,
  );
  clearTimeout(timer);
  signal?.removeEventListener("abort", cancel);
  if (stopped) await endTree(child, mark, settled);
  await settled();
  release();
  for (const stream of [child.stdout, child.stderr]) stream.destroy();
  signal?.throwIfAborted();
  return { ...output, exitCode: stopped ? null : child.exitCode, timedOut: stopped };
}
