import { relative } from "node:path";
import { loadWorking } from "#kernel/api";
import { type CommandData, COMMANDS } from "#kernel/contracts/commands";
import type { Workspace } from "#kernel/contracts/kernel";
import { LOGINS } from "#kernel/contracts/logins";
import { PROVIDERS } from "#kernel/contracts/models";
import type { SlashCommand, Surroundings } from "./protocol.ts";

function slashCommand({ name, description, arguments: parameters = [] }: CommandData): SlashCommand {
  const usage = parameters.map((each) => (each.required ? `<${each.name}>` : `[${each.name}]`)).join(" ");
  return { name, description, usage };
}

export async function readSurroundings(workspace: Workspace): Promise<Surroundings> {
  const providers = await loadWorking(workspace, PROVIDERS);
  const connections = await Promise.all(providers.map((provider) => provider.isConnected().catch(() => false)));
  const commands = (await (await workspace.find(COMMANDS))?.list("slash")) ?? [];
  const pending = await workspace.trust.pending();
  return {
    connected: connections.includes(true),
    logins: (await workspace.contributions(LOGINS)).map(({ data }) => data),
    commands: commands.map(({ data }) => slashCommand(data)),
    untrusted: pending.map((path) => relative(workspace.root, path)),
    // The offer of trust already stands for the warnings about what waits for it.
    problems: (await workspace.problems()).filter(
      ({ path, severity }) => severity === "error" || !pending.some((item) => path.startsWith(item)),
    ),
  };
}
