import type { PluginContext } from "#kernel/api";
import { HOST } from "#kernel/contracts/kernel";
import { HOST_SECRETS, SECRETS, type Secrets } from "#kernel/contracts/secrets";

export function activate(context: PluginContext): void {
  const { env, home } = context.get(HOST);
  const hostStore = (): Promise<Secrets | undefined> => context.scope.find(HOST_SECRETS);
  let file: Promise<Secrets> | undefined;
  const fileStore = (): Promise<Secrets> =>
    (file ??= import("./secrets-file.ts").then(({ SecretsFile }) => new SecretsFile(home)));

  context.provide(SECRETS, {
    async get(name, options) {
      const fromEnvironment = env[name]?.trim() || undefined;
      if (fromEnvironment || options?.environmentOnly) return fromEnvironment;
      return (await (await hostStore())?.get(name)) ?? (await fileStore()).get(name);
    },
    set: async (name, value) => ((await hostStore()) ?? (await fileStore())).set(name, value),
    async delete(name) {
      await (await hostStore())?.delete(name);
      await (await fileStore()).delete(name);
    },
  });
}
