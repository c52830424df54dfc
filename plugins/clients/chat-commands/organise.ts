import { SleepyError } from "#kernel/api";
import type { Command, CommandInput, CommandResult } from "#kernel/contracts/commands";
import { SESSIONS } from "#kernel/contracts/sessions";
import { type ThreadLabels, THREADS } from "#kernel/contracts/threads";
import { countOption, openChat } from "./session.ts";

export const THREAD_ID = /^[a-z\d]{8,9}-[a-z\d]{1,6}$/;

async function idOf(input: CommandInput, named: string | undefined): Promise<string> {
  if (named) return named;
  const { thread } = await openChat(input);
  if (thread.events.length) return thread.id;
  throw new SleepyError({
    code: "usage.no-thread",
    problem: "This thread is still empty.",
    next: "Send a prompt first.",
  });
}

async function label(input: CommandInput, id: string, labels: ThreadLabels, done: string): Promise<CommandResult> {
  const threads = await input.workspace.get(THREADS);
  await threads.label(id, labels);
  const summary = threads.summary(id);
  return { text: `${done} "${summary.name}".`, json: summary };
}

export function labelling(labels: ThreadLabels, done: string): Command {
  return async (input) => label(input, await idOf(input, input.args[0]), labels, done);
}

export async function renameThread(input: CommandInput): Promise<CommandResult> {
  const [first = "", ...rest] = input.args;
  // A mistyped id must not become part of another thread's name.
  const hasId = rest.length > 0 && THREAD_ID.test(first);
  const name = (hasId ? rest : input.args).join(" ");
  return label(input, await idOf(input, hasId ? first : undefined), { name }, "Renamed the thread to");
}

export async function forkThread(input: CommandInput): Promise<CommandResult> {
  const { workspace, dialogs } = input;
  const threads = await workspace.get(THREADS);
  const { id } = await threads.fork(await idOf(input, input.args[0]), countOption(input, "through"));
  return {
    text: `Forked as thread ${id}. No files were changed.`,
    json: threads.summary(id),
    switchTo: (await workspace.get(SESSIONS)).open(id, { attended: dialogs.interactive }),
  };
}

export async function deleteThread(input: CommandInput): Promise<CommandResult> {
  const { workspace, dialogs } = input;
  const threads = await workspace.get(THREADS);
  const { id, name } = threads.summary(await idOf(input, input.args[0]));
  if (
    !(await dialogs.confirm(
      `Delete "${name}" permanently?`,
      "The thread's file changes are kept, but SleepyCode will no longer be able to undo them.",
    ))
  )
    return {
      text: "Nothing was deleted.",
      exitCode: 1,
    };
  const wasOpen = dialogs.interactive && (await input.session().catch(() => undefined))?.thread.id === id;
  await threads.delete(id);
  const switchTo = wasOpen ? (await workspace.get(SESSIONS)).create({ attended: true }) : undefined;
  return { text: `Deleted "${name}".`, json: { id }, switchTo };
}
