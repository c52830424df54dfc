import { once } from "node:events";
import { setTimeout as delay } from "node:timers/promises";
import type { ScriptOptions, ScriptResult } from "#kernel/contracts/shell";
import { startProcess } from "./start-process.ts";

const MAX_CHARS = 1024 * 1024;
const SETTLE_MS = 300;

export async function runScript(argv: string[], options: ScriptOptions, withheld: string[]): Promise<ScriptResult> {
  const { cwd, input = "", timeoutSeconds, signal } = options;
  signal?.throwIfAborted();
  const { child, stop: end, release } = await startProcess({ argv, cwd, env: options.env ?? {} }, withheld);
  const output = { stdout: "", stderr: "" };
  for (const name of ["stdout", "stderr"] as const)
    child[name]
      .setEncoding("utf8")
      .on("data", (text: string) => (output[name] = (output[name] + text).slice(-MAX_CHARS)));
  child.stdin.end(input);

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
  if (stopped) await end();
  await settled();
  release();
  for (const stream of [child.stdout, child.stderr]) stream.destroy();
  signal?.throwIfAborted();
  return { ...output, exitCode: stopped ? null : child.exitCode, timedOut: stopped };
}
