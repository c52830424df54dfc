import type { PluginContext } from "#kernel/api";
import { HOST } from "#kernel/contracts/kernel";
import { HOST_SECRETS, SECRETS, type SecretStore } from "#kernel/contracts/secrets";
import { declaredKeyVariables, endpointKeyVariables } from "./key-variables.ts";

const seen = new Set<string>();

export function activate(context: PluginContext): void {
  const { scope } = context;
  const { env, home } = context.get(HOST);
  const hostStore = (): Promise<SecretStore | undefined> => scope.find(HOST_SECRETS);
  let file: Promise<SecretStore> | undefined;
  const fileStore = (): Promise<SecretStore> =>
    (file ??= import("./secrets-file.ts").then(({ SecretsFile }) => new SecretsFile(home)));
  const keyVariables = (): string[] => [...new Set([...declaredKeyVariables(scope), ...endpointKeyVariables(scope)])];

  context.provide(SECRETS, {
    async get(name, options) {
      let value = env[name]?.trim() || undefined;
      if (!options?.environmentOnly)
        value ??= (await (await hostStore())?.get(name)) ?? (await (await fileStore()).get(name));
      if (value) seen.add(value);
      return value;
    },
    async set(name, value) {
      seen.add(value);
      await ((await hostStore()) ?? (await fileStore())).set(name, value);
    },
    async delete(name) {
      await (await hostStore())?.delete(name);
      await (await fileStore()).delete(name);
    },
    known: () => [...new Set([...seen, ...keyVariables().map((name) => env[name]?.trim() ?? "")])].filter(Boolean),
    keyVariables,
  });
}
