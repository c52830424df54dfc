import type { Session } from "#kernel/contracts/sessions";
import { Prompts } from "../tui/prompts.ts";
import type { Screen } from "../tui/screen.ts";

/** Undefined if the user would rather stay. A run that ends meanwhile leaves nothing to ask. */
export async function askBeforeQuit(
  session: Session,
  screen: Screen,
  signal: AbortSignal,
): Promise<"background" | "stop" | undefined> {
  const { paint } = screen.output;
  const ended = new AbortController();
  const unwatch = session.onState(() => session.state().running || ended.abort());
  const choices = Object.entries({ y: "yes", n: "no, stop it", Esc: "stay here" });
  const menu = choices.map(([key, label]) => `${paint("cyan", `[${key}]`)} ${label}`).join("  ");
  const prompts = new Prompts(screen, AbortSignal.any([signal, ended.signal]));
  const key = await prompts.key(`${paint("bold", "Continue the run in the background?")} ${menu}`, ["y", "n"]);
  unwatch();
  if (key === "y") return "background";
  return key || ended.signal.aborted ? "stop" : undefined;
}
