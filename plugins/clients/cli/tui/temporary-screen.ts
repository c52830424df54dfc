import { messageOf } from "#kernel/api";
import type { Session } from "#kernel/contracts/sessions";
import type { Undo } from "#kernel/contracts/tokens";
import { colouredDiff } from "../diff-text.ts";
import type { Output } from "../output.ts";
import { page } from "../programs/pager.ts";
import { plain } from "../text.ts";
import { showRequests } from "./requests.ts";
import { Prompts } from "./prompts.ts";
import { Screen } from "./screen.ts";

// Outside the REPL the terminal is taken only while a question is up, and Ctrl-C means what it always does.
const screenOn = (output: Output): Screen => new Screen(output, () => process.emit("SIGINT", "SIGINT"));

export function promptsOn(output: Output, signal: AbortSignal): Prompts {
  return new Prompts(screenOn(output), signal);
}

export function pageDiff(output: Output, text: string): Promise<void> {
  return page(screenOn(output), colouredDiff(text, output.paint));
}

/** The run's own outcome reports whatever goes wrong after an answer. */
export function promptDuringRun(output: Output, session: Session): Undo {
  return showRequests(session, screenOn(output), (intent) =>
    session.send(intent).catch((error: unknown) => {
      if (intent.kind === "answer" && session.state().question) output.lines([plain(messageOf(error))]);
    }),
  );
}
