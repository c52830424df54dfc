import { inject, injectable, type PluginContext } from "#kernel/api";
import { COMMAND_LIST } from "#kernel/contracts/commands";
import { LOGINS } from "#kernel/contracts/logins";
import { PROVIDERS } from "#kernel/contracts/models";
import { tokenName } from "#kernel/contracts/oauth";
import { SECRETS, type Secrets } from "#kernel/contracts/secrets";
import { SETTINGS, type Settings } from "#kernel/contracts/settings";
import type { ChatGptLogin } from "./login.ts";
import type { PlanModels } from "./models.ts";

@injectable()
class Status {
  constructor(
    @inject(SECRETS) private readonly secrets: Secrets,
    @inject(SETTINGS) private readonly settings: Settings,
  ) {}

  profile(): Promise<string | undefined> {
    return this.secrets.get(tokenName("chatgpt", "profile", this.settings.get("chatgptAuthUrl")));
  }

  async isSignedIn(): Promise<boolean> {
    return Boolean(await this.profile());
  }
}

export function activate(context: PluginContext): void {
  const status = context.create(Status);
  let loaded: Promise<PlanModels> | undefined;
  const models = (): Promise<PlanModels> =>
    (loaded ??= import("./models.ts").then(({ PlanModels }) => context.create(PlanModels)));
  const login = async (): Promise<ChatGptLogin> => context.create((await import("./login.ts")).ChatGptLogin);

  context.bind(PROVIDERS, "chatgpt", {
    isConnected: () => status.isSignedIn(),
    setup: async () => ({ uses: "sign-in", secret: await status.profile(), label: "ChatGPT" }),
    check: async (signal) => Boolean(await (await models()).list(signal)),
    defaultModel: async () => (await models()).first(),
    listModels: async (signal) => (await models()).list(signal),
    inspect: async (id, signal) => (await models()).inspect(id, signal),
    complete: async (id, request, options) => (await models()).complete(id, request, options),
  });
  context.bind(LOGINS, "chatgpt", {
    connect: async (input, target) => (await login()).connect(input, target),
    connected: async () => ((await status.isSignedIn()) ? ["chatgpt"] : []),
    disconnect: async (_provider, input) => (await login()).disconnect(input),
  });
  context.bind(COMMAND_LIST, "chatgpt-usage", async ({ dialogs, workspace }) => {
    const url = workspace.settings.get("chatgptUsageUrl");
    await dialogs.openUrl(url);
    return { json: { url } };
  });
}
