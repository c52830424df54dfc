import type { PluginContext } from "#kernel/api";
import { LOGINS } from "#kernel/contracts/logins";
import { PROVIDERS } from "#kernel/contracts/models";
import { LocalProvider } from "./provider.ts";

export function activate(context: PluginContext): void {
  const provider = context.create(LocalProvider);
  context.onDispose(() => provider.unload());
  context.bind(PROVIDERS, "local", provider);
  context.bind(LOGINS, "local", {
    connect: async (input) => context.create((await import("./set-up.ts")).LocalSetup).connect(input),
    connected: async () => ((await provider.isConnected()) ? ["local"] : []),
    async disconnect(_provider, { workspace, dialogs }) {
      const paths = Object.values(workspace.settings.get("localModels"));
      dialogs.inform(`The model files stay on disk: ${paths.join(", ")}`);
      await workspace.saveSetting("localModels", undefined);
    },
  });
}
