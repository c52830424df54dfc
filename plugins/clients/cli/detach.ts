import { BACKGROUND } from "#kernel/contracts/background";
import type { Intent, Session } from "#kernel/contracts/sessions";
import type { Invocation } from "./invocation.ts";
import { tellOfLooserMode, tellOfWait } from "./other-process.ts";
import { jsonLine } from "./text.ts";

/** Gives the intent to a worker. Standard output gets only the thread's id, for scripts. */
export async function runDetached(call: Invocation, session: Session, intent: Intent): Promise<number> {
  const { workspace, out, err, actions } = call;
  const thread = await (await workspace.get(BACKGROUND)).send(session, intent);
  out.write(call.json ? jsonLine({ type: "detached", thread }) : `${thread}\n`);
  tellOfLooserMode(call, session, intent);
  if (intent.kind === "prompt" && session.state().elsewhere) tellOfWait(call, session);
  if (!call.json) err.lines(actions.show([{ label: "Join the run", command: ["attach", thread] }]));
  return 0;
}
