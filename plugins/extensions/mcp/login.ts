import { codeOf } from "#kernel/api";
import { type CommandInput, type CommandResult, type Dialogs, isDismissed } from "#kernel/contracts/commands";
import type { McpServer } from "#kernel/contracts/mcp";
import { SECRETS } from "#kernel/contracts/secrets";
import { Authorizer } from "./authorizer.ts";
import { NEEDS_LOGIN } from "./needs-login.ts";
import type { Servers } from "./servers.ts";
import { inputIds, isPassword, resolved, storeInput } from "./variables.ts";

/** Listing tools may ask for wider access than connecting did. */
const MAX_SIGN_INS = 2;

/** What the user types or, with no user to ask, the variable of the same name. Undefined if they dismiss a question. */
export async function askForInputs(
  server: McpServer,
  ids: string[],
  { host }: Servers,
  dialogs: Dialogs,
): Promise<Map<string, string> | undefined> {
  const values = new Map<string, string>();
  for (const id of ids) {
    const { description = id, default: initial } = server.inputs?.find((input) => input.id === id) ?? {};
    const secret = isPassword(server, id);
    const typed = await dialogs.input(description, { secret, initial: secret ? undefined : initial });
    if (isDismissed(typed, dialogs)) return undefined;
    const value = (typed ?? (dialogs.interactive ? undefined : host.env[id]))?.trim();
    if (value) values.set(id, value);
  }
  return values;
}

export async function login(servers: Servers, input: CommandInput): Promise<CommandResult> {
  const definition = await servers.definitionNamed(input.args[0] ?? "");
  const values = await askForInputs(definition.server, inputIds(definition.server), servers, input.dialogs);
  if (!values) return {};
  for (const [id, value] of values) await storeInput(await servers.workspace.get(SECRETS), definition, id, value);
  const connection = servers.connectionTo(definition);
  const authorizer = await Authorizer.of(connection, await resolved(connection));
  for (let signIns = 0; ;) {
    if (await authorizer.isAskedFor()) {
      await authorizer.signIn(input);
      signIns++;
    }
    await connection.close();
    try {
      await connection.tools();
      const json = servers.statusOf(definition);
      return { text: `Connected to "${json.name}", which has ${json.tools?.length ?? 0} tools.`, json };
    } catch (error) {
      if (codeOf(error) !== NEEDS_LOGIN || signIns === MAX_SIGN_INS || !(await authorizer.isAskedFor())) throw error;
    }
  }
}
