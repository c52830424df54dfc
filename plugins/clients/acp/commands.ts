import type { AvailableCommand } from "@agentclientprotocol/sdk";
import { COMMANDS } from "#kernel/contracts/commands";
import type { Workspace } from "#kernel/contracts/kernel";

/** A client's command is one word, so a group is listed once, with its subcommands as the hint. */
export async function availableCommands(workspace: Workspace): Promise<AvailableCommand[]> {
  const all = (await (await workspace.find(COMMANDS))?.list("slash")) ?? [];
  const commands = all.filter(({ plugin }) => plugin !== "cli").map(({ data }) => data);
  return [...new Set(commands.map(({ name }) => name.replace(/ .*/, "")))].sort().map((group) => {
    const alone = commands.find(({ name }) => name === group);
    const subcommands = commands
      .filter(({ name }) => name.startsWith(`${group} `))
      .map(({ name }) => name.slice(group.length + 1));
    const takes = alone?.arguments?.map(({ name }) => name).join(" ") || (alone?.prompt && "arguments");
    const hint = [takes, ...subcommands].filter(Boolean).join(" | ");
    return {
      name: group,
      description: alone?.description ?? subcommands.join(", "),
      input: hint ? { hint } : undefined,
    };
  });
}
