import type { Workspace } from "#kernel/contracts/kernel";
import { type Login, LOGINS } from "#kernel/contracts/logins";
import { asLogin } from "./key-login.ts";

/** The providers that have something saved, each with the method that can remove it. */
export async function savedConnections(workspace: Workspace): Promise<Map<string, Login>> {
  const owners = new Map<string, Login>();
  for (const contribution of await workspace.contributions(LOGINS)) {
    const bound = contribution.data.endpoint ? undefined : await contribution.load().catch(() => undefined);
    if (!bound) continue;
    const method = await asLogin(bound, workspace);
    for (const provider of await method.connected()) owners.set(provider, method);
  }
  return owners;
}
