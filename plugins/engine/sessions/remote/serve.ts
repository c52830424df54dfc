// The holder's side: streams the run to other processes, and takes their intents.
import { codeOf, recordOf } from "#kernel/api";
import { type Channel, CHANNELS } from "#kernel/contracts/channels";
import type { Workspace } from "#kernel/contracts/kernel";
import { deliver, type Session } from "#kernel/contracts/sessions";
import type { SettingOverrides } from "#kernel/contracts/settings";
import type { Undo } from "#kernel/contracts/tokens";
import { busy, type LockedWork } from "../locked-work.ts";
import type { FromFollower, FromHolder, Waiting } from "./wire.ts";

const SHOWN_SETTINGS = ["agent", "model", "reasoningEffort", "approvalMode"];

export interface Served {
  session: Session;
  workspace: Workspace;
  work: LockedWork;
  /** Fires just before the lock is released. */
  released: AbortSignal;
  tighten(values: SettingOverrides): void;
}

export async function serve(served: Served): Promise<void> {
  const { session, workspace, released } = served;
  const channels = await workspace.find(CHANNELS);
  if (!channels || released.aborted) return;
  const stop = await channels.listen<FromHolder, FromFollower>(session.thread.id, (channel) =>
    released.aborted ? channel.close() : attend(channel, served),
  );
  if (released.aborted) stop();
  else released.addEventListener("abort", stop);
}

function attend(channel: Channel<FromHolder, FromFollower>, served: Served): void {
  const { session, released } = served;
  const send = (message: FromHolder): void => channel.send({ ...message, logLength: session.thread.length });
  let waiting: Waiting = {};
  let settings = "";
  const sendState = (): void => {
    const { approval, question } = session.state();
    if (approval !== waiting.approval || question !== waiting.question)
      send({ type: "waiting", ...(waiting = { approval, question }) });
    const values = Object.fromEntries(SHOWN_SETTINGS.map((key) => [key, session.setting(key)]));
    if (settings !== (settings = JSON.stringify(values))) send({ type: "settings", values });
  };
  sendState();
  send({ type: "joined", streamed: session.streamed?.() ?? [] });
  const undos: Undo[] = [
    session.onEvent((event) => send("seq" in event ? { type: "logged" } : { type: "live", event })),
    session.onState(sendState),
  ];
  const end = (): void => {
    for (const undo of undos.splice(0)) undo();
    released.removeEventListener("abort", end);
    // The replies to the last intents go out first.
    setImmediate(() => channel.close());
  };
  released.addEventListener("abort", end);
  void channel.closed.then(end);
  channel.onMessage((message) => {
    if (released.aborted) return;
    if (message.type === "choose") session.choose(message.values);
    if (message.type !== "intent" || Date.now() > message.expiresAt) return;
    const { id } = message;
    send({ type: "received", id });
    take(message, served).then(
      (isTaken) => isTaken && send({ type: "reply", id }),
      // A message that the end of the run has cut off is sent again by its sender.
      (error: unknown) => codeOf(error) === "run.not-sent" || send({ type: "reply", id, error: recordOf(error) }),
    );
  });
}

/** False for an intent that comes too late. Its sender tries again when the channel closes, because this process may exit. */
async function take(
  { id, intent, flags }: Extract<FromFollower, { type: "intent" }>,
  served: Served,
): Promise<boolean> {
  const { session, work } = served;
  if (intent.kind === "cancel") return (work.abort.abort(), true);
  if (work.abort.signal.aborted) return false;
  if (!work.isTurns) throw busy("The thread is busy with other work, such as a task's check or a summary.");
  served.tighten(flags);
  await deliver(session, intent, id);
  return true;
}
