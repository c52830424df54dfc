// Drafts the message of /commit, and lets the user accept or change it.
import { messageOf } from "#kernel/api";
import type { Changes } from "#kernel/contracts/changes";
import type { Dialogs } from "#kernel/contracts/commands";
import { COMMIT_MESSAGES, type CommitDraft } from "#kernel/contracts/commit-messages";
import type { Call } from "./call.ts";

const DRAFTING = "Drafting the commit message";

async function draftFor(changes: Changes, call: Call): Promise<CommitDraft> {
  const { session, selection, workspace, dialogs, signal } = call;
  dialogs.prepareQuestion?.(DRAFTING);
  // This comes first, so that a commit which would be refused costs no request.
  const diff = await changes.previewCommit?.(session.thread, selection);
  const messages = await workspace.find(COMMIT_MESSAGES);
  if (!diff || !messages) return { message: "Apply the agent's changes" };
  const paths = new Set(diff.files.map(({ path }) => path));
  const prompts = changes
    .history(session.thread)
    .filter(({ turn }) => typeof selection.turn !== "number" || turn === selection.turn)
    .filter(({ steps }) => steps.some(({ files }) => files.some(({ path, undone }) => !undone && paths.has(path))))
    .map(({ prompt }) => prompt);
  if (!dialogs.prepareQuestion) dialogs.progress(DRAFTING);
  return session
    .withRun((run) => messages.draft({ diff, prompts, signal }, run))
    .catch((error: unknown) => ({ message: messages.describe(diff), problem: messageOf(error) }));
}

async function review(message: string, dialogs: Dialogs): Promise<string | undefined> {
  if (dialogs.lacksInput) return (await dialogs.confirm("Commit with this message?", message)) ? message : undefined;
  const [subject = "", ...body] = message.split("\n");
  if (!body.length) return dialogs.input("Commit message", { initial: subject });
  // A text field has one line.
  dialogs.inform(message);
  const choice = await dialogs.pick("Commit message", [
    { value: "accept", label: "Commit with this message", description: subject },
    ...(dialogs.edit ? [{ value: "edit", label: "Edit it in your editor" }] : []),
    { value: "subject", label: "Change the subject" },
    { value: "line", label: "Write a one-line message" },
    { value: "cancel", label: "Cancel" },
  ]);
  if (choice === "accept") return message;
  if (choice === "edit") return (await dialogs.edit?.(`${message}\n`, "COMMIT_EDITMSG"))?.trim() || undefined;
  if (choice !== "subject" && choice !== "line") return undefined;
  const line = await dialogs.input(choice === "line" ? "Commit message" : "Subject", { initial: subject });
  return line?.trim() && choice === "subject" ? [line, ...body].join("\n") : line;
}

/** Undefined if the user cancels. `rejected` is the message of the last commit, if that failed. */
export async function askForMessage(changes: Changes, call: Call, rejected?: string): Promise<string | undefined> {
  if (rejected && call.dialogs.interactive) {
    call.dialogs.inform("This is the message of the commit that failed. For a new draft, cancel and commit again.");
    return review(rejected, call.dialogs);
  }
  const { message, problem } = await draftFor(changes, call);
  if (call.signal.aborted) return undefined;
  if (problem) call.dialogs.inform(`The message only lists the files, because no model drafted one. ${problem}`);
  return call.dialogs.interactive ? review(message, call.dialogs) : message;
}
