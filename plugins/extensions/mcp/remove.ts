import { SleepyError } from "#kernel/api";
import type { CommandInput, CommandResult } from "#kernel/contracts/commands";
import { SECRETS } from "#kernel/contracts/secrets";
import { Authorizer } from "./authorizer.ts";
import { holdsOnlyServers, ownFile, saveServer } from "./config-edits.ts";
import { forgetRules } from "./rules.ts";
import type { Servers } from "./servers.ts";
import { inputIds, inputKey, resolved } from "./variables.ts";

export async function remove(
  servers: Servers,
  { args: [typed = ""], dialogs, workspace }: CommandInput,
): Promise<CommandResult> {
  const connection = await servers.named(typed);
  const { definition, name } = connection;
  const { server, path, plugin } = definition;
  if (plugin)
    throw new SleepyError({
      code: "usage.mcp-remove",
      problem: `"${name}" is part of the plugin "${plugin.id}".`,
      next: "Disable or remove that plugin.",
      actions: [
        { label: `Disable ${plugin.id}`, command: ["plugins", "disable", plugin.id] },
        { label: `Remove ${plugin.id}`, command: ["plugins", "remove", plugin.id] },
      ],
    });
  if (!holdsOnlyServers(path))
    throw new SleepyError({
      code: "usage.mcp-remove",
      problem: `"${name}" is defined in ${path}.`,
      next: "Edit that file to remove the server.",
    });
  const filled = await resolved(connection).catch(() => server);
  await saveServer(workspace, path, name, undefined);
  await connection.close();
  await (await Authorizer.of(connection, filled)).forget();
  for (const id of inputIds(server)) await (await workspace.get(SECRETS)).delete(inputKey(definition, id));
  const source = path === ownFile("user", servers) ? "user" : "workspace";
  const rules = await forgetRules([name], source, { host: servers.host, workspace, dialogs });
  return { text: [`Removed "${name}" from ${path}.`, ...rules].join(" "), json: { name, path } };
}
