import { spawn } from "node:child_process";
import { once } from "node:events";
import { CLI } from "../support/project.ts";

export function median(values) {
  const sorted = values.toSorted((a, b) => a - b);
  return (sorted[(sorted.length - 1) >> 1] + sorted[sorted.length >> 1]) / 2;
}

/** As `tempProject`'s `onEnd`, outside a test. */
export const atExit = (cleanUp) => process.on("exit", cleanUp);

/** Starts the built CLI in a project. `done` fails unless it ends well. */
export function launch(project, args, options = {}) {
  const child = spawn(process.execPath, [...(options.nodeFlags ?? []), CLI, ...args], {
    cwd: project.root,
    env: project.env(options),
    stdio: "ignore",
  });
  const done = once(child, "exit").then(([status]) => {
    if (status && !child.killed) throw new Error(`sleepycode ${args.join(" ")} ended with status ${status}.`);
  });
  return { child, done };
}
