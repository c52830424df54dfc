import { readFileSync } from "node:fs";
import type { Host } from "../contracts/kernel.ts";
import { SleepyError } from "./errors.ts";

/** In the environment of an agent's commands, it names that agent's home folder. */
export const AGENT_VARIABLE = "SLEEPYCODE_AGENT_HOME";

/** On Linux this finds a command that has cleared its own environment too. */
function descendsFromAgent(home: string): boolean {
  try {
    for (let pid = process.ppid; pid > 1;) {
      if (readFileSync(`/proc/${pid}/environ`).includes(`${AGENT_VARIABLE}=${home}\0`)) return true;
      pid = Number(/^PPid:\s*(\d+)/m.exec(readFileSync(`/proc/${pid}/status`, "utf8"))?.[1]);
    }
  } catch {
    // There is no /proc, or the rest are another user's processes.
  }
  return false;
}

/** Throws if an agent's command started this process. `what` completes "It cannot…". */
export function refuseAgentCommand({ env, home }: Host, what: string): void {
  if (env[AGENT_VARIABLE] !== home && !descendsFromAgent(home)) return;
  throw new SleepyError({
    code: "usage.agent-command",
    problem: `This program was started by a command of the agent, so it cannot ${what}.`,
    next: "Only the user can do that, from their own terminal or editor.",
  });
}
