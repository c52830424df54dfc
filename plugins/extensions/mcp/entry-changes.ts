// Saves the values of a form in a server's entry.
import { isDeepStrictEqual } from "node:util";
import { isRecord } from "#kernel/api";
import type { KeyChanges } from "#kernel/contracts/config-files";
import type { McpEntry, McpServer } from "#kernel/contracts/mcp";
import { SECRETS } from "#kernel/contracts/secrets";
import { Authorizer } from "./authorizer.ts";
import { saveServer, writtenEntry } from "./config-edits.ts";
import { type Definition, targetOf } from "./definitions.ts";
import { checkEntry } from "./entry-checks.ts";
import { keysSetBy } from "./entry-keys.ts";
import type { Fields } from "./fields.ts";
import { findingSecrets, withoutValues } from "./hidden.ts";
import type { Servers } from "./servers.ts";
import { inputIds, inputKey, resolved, storeInput } from "./variables.ts";
import { withhold } from "./withhold.ts";

const isEmpty = (value: unknown): boolean =>
  value === null || value === undefined || value === "" || (typeof value === "object" && !Object.keys(value).length);

/** The server after the changes. An empty value removes its key, but an empty `includeTools` means "no tools". */
export function changed(server: McpServer, changes: KeyChanges): McpServer {
  const next: Fields = { ...server, ...changes };
  for (const [key, value] of Object.entries(changes))
    if (isEmpty(value) && !(key === "includeTools" && Array.isArray(value))) delete next[key];
  // The type of a command is wrong for a URL, and the other way round.
  if (!("type" in changes) && !server.url !== !next.url) delete next.type;
  return { ...next, name: server.name };
}

/** Takes the secrets out of the new values only. The rest stays as the user wrote it. */
function keepingUnchanged(before: unknown, after: unknown, withheld: unknown): unknown {
  if (isDeepStrictEqual(before, after)) return after;
  if (Array.isArray(before) && Array.isArray(after) && Array.isArray(withheld))
    return after.map((word: unknown, index): unknown => (before.includes(word) ? word : withheld[index]));
  if (!isRecord(before) || !isRecord(after) || !isRecord(withheld)) return withheld;
  return Object.fromEntries(
    Object.keys(after).map((key) => [key, keepingUnchanged(before[key], after[key], withheld[key])]),
  );
}

/** Another program's key for a value that has changed is replaced by ours. All other keys stay. */
function rewritten(written: Fields, before: McpEntry, after: McpEntry): Fields {
  const [old, values]: [Fields, Fields] = [{ ...before }, { ...after }];
  const keys = Object.keys({ ...old, ...values }).filter((key) => !isDeepStrictEqual(old[key], values[key]));
  const kept = Object.entries(written).filter(
    ([key, value]) => keys.includes(key) || !keysSetBy(key, value).some((each) => keys.includes(each)),
  );
  return { ...Object.fromEntries(kept), ...Object.fromEntries(keys.map((key) => [key, values[key]])) };
}

const originOf = ({ url }: McpServer): string | undefined => url?.replace(/(?<=\/\/[^/?#]*)[/?#].*/s, "");

/** Saves `after`, which replaces the server of `old`. For a new server, that has only a name. */
export async function saveEntry(servers: Servers, old: Definition, after: McpServer): Promise<void> {
  const { workspace } = servers;
  await checkEntry(after, servers);
  // A secret stays one when it moves to a name that does not look secret.
  const known = new Set(withhold(old.server).secrets.values());
  const withheld = await findingSecrets(
    workspace,
    (finds) => withhold(after, (text) => finds(text) || withoutValues(text, known) !== text),
    { scan: true },
  );
  const server = keepingUnchanged(old.server, after, withheld.entry) as McpServer;
  const definition = { server, path: old.path };
  const [store, ids] = [await workspace.get(SECRETS), inputIds(server)];
  // Stored values are filed under the command or URL. They follow the user's change, but never to another host.
  const moved = originOf(old.server) === originOf(server) ? inputIds(old.server).filter((id) => ids.includes(id)) : [];
  for (const id of moved.filter((each) => inputKey(old, each) !== inputKey(definition, each))) {
    const stored = await store.get(inputKey(old, id), { storedOnly: true });
    if (stored !== undefined) await store.set(inputKey(definition, id), stored);
  }
  const entered = [...withheld.secrets].filter(([id]) => ids.includes(id));
  for (const [id, value] of entered) await storeInput(store, definition, id, value);

  const connection = servers.connectionTo(old);
  const hasMoved = old.server.url && targetOf(old.server) !== targetOf(server);
  const signIn = hasMoved && (await Authorizer.of(connection, await resolved(connection).catch(() => old.server)));
  await saveServer(
    workspace,
    old.path,
    server.name,
    rewritten((await writtenEntry(old.path, server.name)) ?? {}, old.server, server),
  );
  const inUse = ids.map((id) => inputKey(definition, id));
  for (const key of inputIds(old.server).map((id) => inputKey(old, id)))
    if (!inUse.includes(key)) await store.delete(key);
  if (signIn) await signIn.forget();
  // A new secret may leave the entry as it was, and the running server has the old one.
  if (entered.length) await connection.close();
}
