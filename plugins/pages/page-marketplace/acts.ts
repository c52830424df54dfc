import { type ItemName, type ItemUpdate, MARKETPLACE_BROWSER } from "#kernel/contracts/marketplace-browser";
import type { PageAct } from "#kernel/contracts/pages";

const COMMANDS = { skill: "skills", plugin: "plugins" } as const;

/** `id` is a preview's or an update's. */
export async function install(
  { id, where }: { id: string; where?: "user" | "workspace" },
  { workspace, notify }: PageAct,
): Promise<void> {
  const { text = "", actions } = await (await workspace.get(MARKETPLACE_BROWSER)).install(id, where);
  notify(text, actions);
}

export async function checkUpdate(
  item: ItemName,
  { workspace, dialogs, notify, signal }: PageAct,
): Promise<ItemUpdate | undefined> {
  dialogs.progress(`Checking ${item.name} for an update`);
  const update = await (await workspace.get(MARKETPLACE_BROWSER)).checkUpdate(item, signal);
  if (!update) notify(`${item.name} is up to date.`);
  return update;
}

export async function setEnabled(
  { kind, name, enabled }: ItemName & { enabled: boolean },
  { perform }: PageAct,
): Promise<void> {
  await perform([`${COMMANDS[kind]} ${enabled ? "enable" : "disable"}`, "--", name]);
}

export async function remove({ kind, name }: ItemName, { command, notify }: PageAct): Promise<boolean> {
  const { text = "", exitCode } = await command([`${COMMANDS[kind]} remove`, "--", name]);
  if (!exitCode) notify(text);
  return !exitCode;
}

export function use(skill: string, { client }: PageAct): Promise<void> {
  return client.compose({ text: `/skill ${/\s/.test(skill) ? `"${skill}"` : skill} ` });
}

export async function addMarketplace(given: string | undefined, { dialogs, command, notify }: PageAct): Promise<void> {
  const source = given ?? (await dialogs.input("Where is the marketplace? Enter owner/repo, a git URL or a folder."));
  if (!source?.trim()) return;
  await command(["plugins marketplaces", "--", "add", source]);
  notify("Added the marketplace.");
}

export async function refreshMarketplace(name: string, { command, notify }: PageAct): Promise<void> {
  const { text = "", exitCode } = await command(["plugins marketplaces", "refresh", name]);
  notify(exitCode ? text : `Refreshed ${name}.`);
}

export async function removeMarketplace(name: string, { dialogs, perform }: PageAct): Promise<void> {
  if (await dialogs.confirm(`Remove the marketplace "${name}"?`, "Its bundles stay installed, but get no updates."))
    await perform(["plugins marketplaces", "remove", name]);
}
