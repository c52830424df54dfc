import type { AvailableCommand } from "@agentclientprotocol/sdk";
import { COMMANDS } from "#kernel/contracts/commands";
import type { Workspace } from "#kernel/contracts/kernel";

/** A client's command is one word, so a family is listed once, with its verbs as the hint. */
export async function availableCommands(workspace: Workspace): Promise<AvailableCommand[]> {
  const all = (await (await workspace.find(COMMANDS))?.list("slash")) ?? [];
  const commands = all.filter(({ plugin }) => plugin !== "cli").map(({ data }) => data);
  return [...new Set(commands.map(({ name }) => name.replace(/ .*/, "")))].sort().map((family) => {
    const alone = commands.find(({ name }) => name === family);
    const verbs = commands
      .filter(({ name }) => name.startsWith(`${family} `))
      .map(({ name }) => name.slice(family.length + 1));
    const takes = alone?.arguments?.map(({ name }) => name).join(" ") || (alone?.prompt && "arguments");
    const hint = [takes, ...verbs].filter(Boolean).join(" | ");
    return { name: family, description: alone?.description ?? verbs.join(", "), input: hint ? { hint } : undefined };
  });
}
