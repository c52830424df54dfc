import type { CommandInput, CommandResult } from "#kernel/contracts/commands";
import { CANCELLED, choose } from "./choose.ts";
import { savedConnections } from "./connections.ts";

export async function logout(input: CommandInput): Promise<CommandResult> {
  const { workspace } = input;
  const owners = await savedConnections(workspace);
  if (!owners.size)
    return {
      text: "There is no saved connection to remove. Keys in environment variables stay active until you unset them.",
      json: {},
    };
  const choices = [...owners.keys()].map((name) => ({ value: name, label: name }));
  const provider = await choose("logout", "Which provider do you want to disconnect?", choices, input);
  if (!provider) return CANCELLED;
  await owners.get(provider)?.disconnect(provider, input);
  if (workspace.settings.origin("model") === "user" && workspace.settings.get("model")?.startsWith(`${provider}/`))
    await workspace.saveSetting("model", undefined);
  if (workspace.settings.get("modelOutsideVscode")?.startsWith(`${provider}/`))
    await workspace.saveSetting("modelOutsideVscode", undefined);
  return { text: `Disconnected ${provider}.`, json: { provider } };
}
