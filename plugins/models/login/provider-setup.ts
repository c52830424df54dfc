// How a provider is set up, and where its key comes from.
import { contentHash } from "#kernel/api";
import type { Workspace } from "#kernel/contracts/kernel";
import type { ProviderSetup, ProviderSource } from "#kernel/contracts/models";
import type { ProviderStatus } from "#kernel/contracts/provider-states";
import { SECRETS, type Secrets } from "#kernel/contracts/secrets";
import { placeOf } from "./variables.ts";

export interface Setup extends Pick<ProviderStatus, "uses" | "keyPlace" | "server"> {
  label?: string;
  /** Changes with the key and the address. */
  fingerprint: string;
}

export async function setupOf(source: ProviderSource, workspace: Workspace): Promise<Setup> {
  const [{ data }, { settings }] = [source, workspace];
  const secrets = await workspace.get(SECRETS);
  const setup = (await (await source.load()).setup?.()) ?? (await usualSetup(data.keyVariables ?? [], secrets));
  const { uses, secret, label, variables = data.keyVariables ?? [] } = setup;
  const isMoved = data.addressSetting && settings.origin(data.addressSetting) !== "default";
  const address = setup.address ?? (isMoved ? String(settings.get(data.addressSetting ?? "")) : "");
  const values = await Promise.all(variables.map((name) => secrets.get(name, { environmentOnly: true })));
  const variable = secret && variables[values.indexOf(secret)];
  return {
    uses,
    label,
    keyPlace: variable ? await placeOf(variable, workspace) : undefined,
    server: URL.canParse(address) ? new URL(address).host : undefined,
    fingerprint: contentHash(secret ?? "", address),
  };
}

async function usualSetup(variables: string[], secrets: Secrets): Promise<ProviderSetup> {
  const secret = (await Promise.all(variables.map((name) => secrets.get(name)))).find(Boolean);
  return { uses: secret ? "key" : "nothing", secret };
}
