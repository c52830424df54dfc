// The facts go with a message and are logged with it, so the system prompt and the start of later requests stay the same.
import { outputFilterOf, type PluginContext } from "#kernel/api";
import type { UserInput } from "#kernel/contracts/events";
import { type Run, RUN_HOOKS } from "#kernel/contracts/runs";
import { folderFacts } from "./folder-facts.ts";
import { branchLine, gitFacts } from "./git-facts.ts";

const LABEL = "workspace";

/** The last facts that the model can still see. A summary replaces the messages before it. */
function factsSent({ thread }: Run): string | undefined {
  const events = thread.activeEvents;
  const summarised = events.findLast((event) => event.type === "compaction")?.summarisedThrough ?? 0;
  return events
    .flatMap((event) => (event.type === "user" && event.seq > summarised ? (event.attachments ?? []) : []))
    .findLast(({ label, automatic }) => automatic && label === LABEL)?.text;
}

async function withFacts(input: UserInput, run: Run): Promise<UserInput | undefined> {
  if (input.omit?.includes(LABEL)) return undefined;
  const filtered = await outputFilterOf(run);
  const sent = factsSent(run);
  if (sent !== undefined) {
    const branch = await branchLine(run);
    if (!branch || sent.split("\n").includes(filtered(branch))) return undefined;
  }
  const text = filtered((await Promise.all([gitFacts(run), folderFacts(run)])).flat().join("\n"));
  return { ...input, attachments: [{ label: LABEL, text, automatic: true }, ...(input.attachments ?? [])] };
}

export function activate(context: PluginContext): void {
  context.bind(RUN_HOOKS, "workspace-facts", { onPrompt: withFacts });
}
