// The user edits a plan as a file beside the thread's log. The model gets it with the next message.
import { existsSync } from "node:fs";
import { join } from "node:path";
import { readText, saveFile } from "#kernel/api";
import type { CommandInput, CommandResult } from "#kernel/contracts/commands";
import type { EventOf, UserInput } from "#kernel/contracts/events";
import { FILES } from "#kernel/contracts/files";
import type { Run } from "#kernel/contracts/runs";
import type { Thread } from "#kernel/contracts/threads";
import { APPROVE_ACTION, lastPlan } from "./proposal.ts";

const fileOf = (thread: Thread, { seq }: EventOf<"assistant">): string => join(thread.blobFolder, `plan-${seq}.md`);

/** `approve` is called if the user wants the saved plan carried out at once. */
export async function editPlan(
  thread: Thread,
  plan: EventOf<"assistant">,
  { dialogs }: CommandInput,
  approve: () => Promise<CommandResult>,
): Promise<CommandResult> {
  const file = fileOf(thread, plan);
  if (!existsSync(file)) await saveFile(file, `${plan.text.trim()}\n`);
  const actions = [APPROVE_ACTION];
  if (!dialogs.edit) return { text: `Edit ${file}, then approve the plan.`, open: file, actions };
  const before = readText(file);
  const edited = await dialogs.edit(before, "plan.md");
  if (!edited?.trim() || edited === before) return { text: "The plan was not changed.", actions };
  await saveFile(file, edited);
  if (await dialogs.confirm("Approve the edited plan, and carry it out now?")) return approve();
  return { text: "The plan is saved. The model gets your version when you approve it or send a message.", actions };
}

export async function withEditedPlan(
  input: UserInput,
  { thread, scope }: Pick<Run, "thread" | "scope">,
): Promise<UserInput> {
  const plan = lastPlan(thread);
  // The editor may have changes that are not saved yet.
  const content = plan && (await (await scope.get(FILES)).read(fileOf(thread, plan)));
  const text = new TextDecoder().decode(content).replaceAll("\r\n", "\n").trim();
  const wasSent = thread.activeEvents.some(
    (event) => event.type === "user" && event.seq > (plan?.seq ?? 0) && event.text.endsWith(text),
  );
  if (!text || wasSent || text === plan?.text.trim()) return input;
  return { ...input, text: `${input.text}\n\nI edited the plan. This version replaces yours:\n\n${text}` };
}
