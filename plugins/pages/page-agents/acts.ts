import { messageOf } from "#kernel/api";
import { AGENT_FILES, type AgentFile, AGENTS } from "#kernel/contracts/agents";
import { CONFIG_FILES, type KeyChanges, type ValueCheck } from "#kernel/contracts/config-files";
import type { Workspace } from "#kernel/contracts/kernel";
import type { PageAct } from "#kernel/contracts/pages";

/** The catalog knows whether an agent would load. */
const loads =
  (workspace: Workspace, name?: string): ValueCheck =>
  async (values) => {
    try {
      await (await workspace.get(AGENTS)).rightsOf?.({ name, ...(values as AgentFile) });
      return {};
    } catch (error) {
      return { [values.extends ? "extends" : "prompt"]: messageOf(error) };
    }
  };

export async function create(
  file: { name: string; where: "user" | "workspace"; values: KeyChanges },
  { workspace }: PageAct,
): Promise<string> {
  return (await workspace.get(CONFIG_FILES)).create(AGENT_FILES, file, loads(workspace, file.name));
}

export async function change(
  { name, path, changes }: { name: string; path: string; changes: KeyChanges },
  { workspace, requireSaved }: PageAct,
): Promise<void> {
  requireSaved(path);
  await (await workspace.get(CONFIG_FILES)).change(AGENT_FILES, path, changes, loads(workspace, name));
}

export async function remove(
  { name, path }: { name: string; path: string },
  { workspace, dialogs, notify }: PageAct,
): Promise<boolean> {
  if (!(await dialogs.confirm(`Remove the agent "${name}"?`, `This deletes ${path}.`))) return false;
  await (await workspace.get(CONFIG_FILES)).remove(AGENT_FILES, path);
  notify(`Removed the agent "${name}".`);
  return true;
}

/** In a new chat, so that a thread which is at work keeps its agent. */
export async function tryInChat(name: string, { client, command }: PageAct): Promise<void> {
  await client.compose({ text: "" }, { newThread: true });
  await command(["agent", name]);
}
