import { SleepyError } from "#kernel/api";
import type { CommandInput } from "#kernel/contracts/commands";
import type { Session } from "#kernel/contracts/sessions";
import { type Thread, THREADS } from "#kernel/contracts/threads";

export async function openChat(input: CommandInput): Promise<Session> {
  const session = await input.session();
  if (session) return session;
  throw new SleepyError({
    code: "usage.no-thread",
    problem: "This folder has no thread yet.",
    next: "Send a prompt to start one.",
  });
}

/** The thread whose id is the first argument, or else the open thread. */
export async function namedThread(input: CommandInput): Promise<Thread> {
  const [id] = input.args;
  return id ? (await input.workspace.get(THREADS)).open(id) : (await openChat(input)).thread;
}

export function countOption({ options }: CommandInput, name: string): number | undefined {
  const value = options[name]?.toString();
  if (value === undefined) return undefined;
  if (/^[1-9]\d*$/.test(value)) return Number(value);
  throw new SleepyError({
    code: "usage.arguments",
    problem: `--${name} needs a whole number above 0, but got "${value}".`,
  });
}
