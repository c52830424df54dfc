import type { ProviderData } from "#kernel/contracts/generated/provider";
import type { Scope } from "#kernel/contracts/kernel";

/** Those of disabled providers count too: the key in the environment is no less secret. */
export function declaredKeyVariables(scope: Scope): string[] {
  const services = scope
    .plugins()
    .flatMap(({ manifest }) => [
      ...(manifest?.contributes?.providers ?? []),
      ...(manifest?.contributes?.searchEngines ?? []),
    ]);
  return (services as Partial<ProviderData>[]).flatMap(({ keyVariables }) => keyVariables ?? []);
}

export function endpointKeyVariables({ settings }: Scope): string[] {
  return Object.values(settings.get("endpoints") ?? {}).flatMap(({ keyVariable }) => keyVariable ?? []);
}
