// The possible values of a command's argument, for the REPL's menu and the shells' completion.
import { ATTACHMENTS } from "#kernel/contracts/attachments";
import type { CommandData } from "#kernel/contracts/commands";
import type { Workspace } from "#kernel/contracts/kernel";
import { THREADS } from "#kernel/contracts/threads";

const LATEST_THREADS = 30;

export interface Candidate {
  value: string;
  description?: string;
}

export async function threadIds(workspace: Workspace): Promise<Candidate[]> {
  const threads = (await workspace.find(THREADS))?.list(LATEST_THREADS) ?? [];
  return threads.map(({ id, name }) => ({ value: id, description: name }));
}

export function settingKeys({ settings }: Workspace): Candidate[] {
  return Object.entries(settings.schemas).map(([value, { description }]) => ({ value, description }));
}

/** The values that start with `typed`. */
export async function argumentValues(
  workspace: Workspace,
  command: CommandData,
  index: number,
  typed: string,
): Promise<Candidate[]> {
  const { name = "", suggest } = command.arguments?.[index] ?? {};
  let known: Candidate[] = [];
  if (suggest) known = (await (await workspace.find(ATTACHMENTS))?.suggest(typed, suggest)) ?? [];
  else if (name.includes("|")) known = name.split("|").map((value) => ({ value }));
  else if (name === "id" && command.name.startsWith("threads ")) known = await threadIds(workspace);
  else if (name === "key" && command.name === "settings") known = settingKeys(workspace);
  return known.filter(({ value }) => value.toLowerCase().startsWith(typed.toLowerCase()));
}
