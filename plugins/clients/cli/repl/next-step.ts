import type { Session } from "#kernel/contracts/sessions";
import type { Undo } from "#kernel/contracts/tokens";
import type { Action } from "#kernel/contracts/problems";
import { plain } from "../text.ts";
import { Prompts } from "../tui/prompts.ts";
import type { Screen } from "../tui/screen.ts";

/** Each action is answered with the first letter of its label. */
async function pick(actions: Action[], screen: Screen, signal: AbortSignal): Promise<Action | undefined> {
  const labels = actions.map(({ label }) => plain(label).toLowerCase());
  const keys = labels.map((label) => label.charAt(0));
  const question = screen.output.paint("bold", labels.map((label, at) => `[${keys[at]}] ${label}`).join("  "));
  const key = await new Prompts(screen, signal).key(question, keys, { isOptional: true });
  return key ? actions[keys.indexOf(key)] : undefined;
}

/** When a run ends with a notice that asks for a choice, such as a finished plan, one key answers it. */
export function offerNextStep(session: Session, screen: Screen, run: (action: Action) => void): Undo {
  let actions: Action[] | undefined;
  let asking: { abort: AbortController; agent: unknown } | undefined;
  const undos = [
    session.onEvent((event) => {
      if (event.type === "run-start") actions = undefined;
      else if (event.type === "notice" && event.asks && session.state().running) actions = event.actions;
    }),
    session.onState(() => {
      const [{ running }, agent] = [session.state(), session.setting("agent")];
      if (running || agent !== asking?.agent) asking?.abort.abort();
      if (running || !actions) return;
      asking = { abort: new AbortController(), agent };
      void pick(actions, screen, asking.abort.signal).then((action) => action && run(action));
      actions = undefined;
    }),
    () => asking?.abort.abort(),
  ];
  return () => undos.forEach((undo) => undo());
}
