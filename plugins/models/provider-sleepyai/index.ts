import type { PluginContext } from "#kernel/api";
import { COMMAND_LIST } from "#kernel/contracts/commands";
import { LOGINS } from "#kernel/contracts/logins";
import { PROVIDERS } from "#kernel/contracts/models";
import { SLEEPYAI_ACCOUNT } from "#kernel/contracts/sleepyai";
import type { Account } from "./account.ts";
import { Credentials } from "./credentials.ts";
import type { SleepyModels } from "./models.ts";

export function activate(context: PluginContext): void {
  const credentials = context.create(Credentials);
  let loadedModels: Promise<SleepyModels> | undefined;
  let loadedAccount: Promise<Account> | undefined;
  const models = (): Promise<SleepyModels> =>
    (loadedModels ??= import("./models.ts").then(({ SleepyModels }) => context.create(SleepyModels)));
  const account = (): Promise<Account> =>
    (loadedAccount ??= import("./account.ts").then(({ Account }) => context.create(Account)));

  context.bind(PROVIDERS, "sleepyai", {
    isConnected: () => credentials.isConnected(),
    setup: () => credentials.setup(),
    check: async (signal) => Boolean(await (await account()).usage(signal, { fresh: true })),
    defaultModel: async () => "auto",
    describe: async (id) => (await models()).describe(id),
    listModels: async (signal) => (await models()).list(signal),
    complete: async (id, request, options) => (await models()).complete(id, request, options),
  });
  for (const name of ["sleepyai", "sleepyai-device"])
    context.bind(LOGINS, name, {
      async connect(input, target) {
        const { SignInFlow } = await import("./sign-in.ts");
        return context.create(SignInFlow).run(await models(), name !== "sleepyai", input, target);
      },
      connected: async () => ((await credentials.isSignedIn()) ? ["sleepyai"] : []),
      async disconnect() {
        const { AuthSession } = await import("./auth-session.ts");
        await (await context.create(AuthSession).tokens()).change(async () => undefined);
      },
    });
  context.provide(SLEEPYAI_ACCOUNT, {
    status: async () => (await account()).status(),
    usage: async (signal, options) => (await account()).usage(signal, options),
  });
  context.bind(COMMAND_LIST, "account", async (input) =>
    (await import("./report.ts")).showAccount(await account(), input),
  );
}
