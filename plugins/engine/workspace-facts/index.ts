// The facts go with a message and are logged with it, so the system prompt and the start of later requests stay the same.
import { outputFilterOf, type PluginContext } from "#kernel/api";
import type { UserInput } from "#kernel/contracts/events";
import { type Run, RUN_HOOKS } from "#kernel/contracts/runs";
import { folderFacts } from "./folder-facts.ts";
import { branchLine, gitFacts } from "./git-facts.ts";

const LABEL = "workspace";

/** The last facts that the model can still see. A summary replaces the messages before it. */
function factsSent({ thread }: Run, replaces: number): string | undefined {
  const events = thread.activeEvents.filter(({ seq }) => seq < replaces);
  const summarised = events.findLast((event) => event.type === "compaction")?.summarisedThrough ?? 0;
  return events
    .flatMap((event) => (event.type === "user" && event.seq > summarised ? (event.attachments ?? []) : []))
    .findLast(({ label, automatic }) => automatic && label === LABEL)?.text;
}

async function areCurrent(sent: string, run: Run): Promise<boolean> {
  const branch = await branchLine(run);
  return !branch || sent.split("\n").includes((await outputFilterOf(run))(branch));
}

async function withFacts(input: UserInput, run: Run, replaces = Infinity): Promise<UserInput | undefined> {
  const sent = factsSent(run, replaces);
  if (input.omit?.includes(LABEL) || (sent !== undefined && (await areCurrent(sent, run)))) return undefined;
  // The rest is loaded while git works.
  const [ofGit, ofFolder, filtered] = await Promise.all([gitFacts(run), folderFacts(run), outputFilterOf(run)]);
  const text = filtered([...ofGit, ...ofFolder].join("\n"));
  return { ...input, attachments: [{ label: LABEL, text, automatic: true }, ...(input.attachments ?? [])] };
}

export function activate(context: PluginContext): void {
  context.bind(RUN_HOOKS, "workspace-facts", { onPrompt: withFacts });
}
