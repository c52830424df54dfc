import { SleepyError } from "#kernel/api";
import type { CommandInput } from "#kernel/contracts/commands";
import type { Session } from "#kernel/contracts/sessions";

export async function openChat(input: CommandInput): Promise<Session> {
  const session = await input.session();
  if (session) return session;
  throw new SleepyError({
    code: "usage.no-thread",
    problem: "This folder has no thread yet.",
    next: "Send a prompt to start one.",
  });
}
