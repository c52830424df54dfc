// Sends an intent to the process that holds the thread, and waits for the end of its run.
import { randomUUID } from "node:crypto";
import { SleepyError } from "#kernel/api";
import type { RunOutcome, UserInput } from "#kernel/contracts/events";
import type { Workspace } from "#kernel/contracts/kernel";
import { endOfRun } from "#kernel/contracts/last-run";
import type { Intent, Session } from "#kernel/contracts/sessions";
import type { ReadMessage } from "../fixed-message.ts";
import { unreachable } from "../locked-work.ts";
import { inputOf } from "../log-state.ts";
import type { Delivery } from "../sending.ts";
import type { Follower } from "./follower.ts";

/** How long the holder may take to listen. */
const JOIN_MS = 5000;

export interface Forwarding {
  session: Session;
  workspace: Workspace;
  follower: Follower;
  read(input: UserInput): Promise<ReadMessage>;
}

function until({ session }: Forwarding, isMet: () => unknown, ms?: number): Promise<void> {
  return new Promise((resolve) => {
    const end = (): void => (stop(), clearTimeout(timer), resolve());
    const stop = session.onState(() => isMet() && end());
    const timer = ms === undefined ? undefined : setTimeout(end, ms);
    if (isMet()) end();
  });
}

/** Mentions are read here, because the holder may not know an editor's kinds of attachment. */
async function withContents(intent: Intent, parts: Forwarding): Promise<Intent> {
  const { session, workspace } = parts;
  if ((intent.kind !== "prompt" && intent.kind !== "steer") || session.thread.header.workspace !== workspace.root)
    return intent;
  const { agent, model } = workspace.flags as NonNullable<UserInput["using"]>;
  const using = intent.using ?? (agent || model ? { agent, model } : undefined);
  return { ...intent, ...((await parts.read(inputOf(intent))) as UserInput), using };
}

/** `takeHere` gets the intent if the thread is free, or its holder cannot be reached. The id makes sure that it is not applied twice. */
export async function forward(
  intent: Intent,
  delivery: Delivery,
  parts: Forwarding,
  takeHere: (isFree: boolean, delivery: Delivery) => Promise<RunOutcome>,
): Promise<RunOutcome> {
  const { session, workspace, follower } = parts;
  const id = delivery.id ?? randomUUID();
  let isFree = false;
  const unfollow = follower.add();
  try {
    let contents: Intent | undefined;
    for (;;) {
      await until(parts, () => follower.link || !follower.isHeld, JOIN_MS);
      const { link } = follower;
      isFree = !follower.isHeld;
      if (!link) break;
      contents ??= await withContents(intent, parts);
      const reply = await link.ask({ id, intent: contents, flags: workspace.flags });
      if (reply === "silent") throw unreachable(session.thread);
      if (reply?.error) throw new SleepyError(reply.error);
      if (!reply) {
        await until(parts, () => follower.link !== link);
        continue;
      }
      // Whoever stops a run expects the thread to be free afterwards.
      if (intent.kind !== "cancel") delivery.accept();
      return (await endOfRun(session)) ?? { status: "cancelled" };
    }
    if (!follower.isFollowing)
      throw new SleepyError({
        code: "run.not-sent",
        problem: "The message was not sent, because SleepyCode is closing.",
      });
  } finally {
    unfollow();
  }
  return takeHere(isFree, { ...delivery, id });
}
