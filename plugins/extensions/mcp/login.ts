import { codeOf } from "#kernel/api";
import type { CommandInput, CommandResult, Dialogs } from "#kernel/contracts/commands";
import { SECRETS } from "#kernel/contracts/secrets";
import { Authorizer } from "./authorizer.ts";
import type { Definition } from "./definitions.ts";
import { NEEDS_LOGIN } from "./needs-login.ts";
import type { Servers } from "./servers.ts";
import { inputIds, isPassword, resolved, storeInput } from "./variables.ts";

/** Listing tools may ask for wider access than connecting did. */
const MAX_SIGN_INS = 2;

/** Stores what the user types or, with no user to ask, the variable of the same name. Returns the ids that have no value. */
export async function askForInputs(
  definition: Definition,
  ids: string[],
  { host, workspace }: Servers,
  dialogs: Dialogs,
): Promise<string[]> {
  const missing: string[] = [];
  for (const id of ids) {
    const { description = id, default: initial } = definition.server.inputs?.find((input) => input.id === id) ?? {};
    const typed = await dialogs.input(description, { secret: isPassword(definition.server, id), initial });
    const value = (typed ?? (dialogs.interactive ? undefined : host.env[id]))?.trim();
    if (value) await storeInput(await workspace.get(SECRETS), definition, id, value);
    else missing.push(id);
  }
  return missing;
}

export async function login(servers: Servers, input: CommandInput): Promise<CommandResult> {
  const connection = await servers.named(input.args[0] ?? "");
  await askForInputs(connection.definition, inputIds(connection.definition.server), servers, input.dialogs);
  const authorizer = await Authorizer.of(connection, await resolved(connection));
  for (let signIns = 0; ;) {
    if (await authorizer.isAskedFor()) {
      await authorizer.signIn(input);
      signIns++;
    }
    await connection.close();
    try {
      const { tools } = await connection.tools();
      return { text: `Connected to "${connection.name}", which has ${tools.length} tools.`, json: connection.status() };
    } catch (error) {
      if (codeOf(error) !== NEEDS_LOGIN || signIns === MAX_SIGN_INS || !(await authorizer.isAskedFor())) throw error;
    }
  }
}
