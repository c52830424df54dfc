import { type PluginContext, SleepyError } from "#kernel/api";
import { LOGINS } from "#kernel/contracts/logins";
import { type ModelInfo, PROVIDERS } from "#kernel/contracts/models";
import type { Engine } from "./engine.ts";

export function activate(context: PluginContext): void {
  const { settings } = context.scope;
  const names = (): string[] => Object.keys(settings.get("localModels"));
  let engine: Promise<Engine> | undefined;
  context.onDispose(async () => (await engine)?.unload());

  /** Only the user's settings name a file, so that a project cannot have one of its own loaded. */
  function pathOf(id: string): string {
    const path = new Map(Object.entries(settings.get("localModels"))).get(id.replace(/\.gguf$/i, ""));
    if (path) return path;
    throw new SleepyError({
      code: "model.unknown",
      problem: `There is no local model "${id}".`,
      next: `Choose ${names().join(" or ")}, or add one with "sleepycode login local --file PATH".`,
    });
  }

  const describe = (id: string): Partial<ModelInfo> => ({
    address: pathOf(id),
    contextWindow: settings.get("localContextWindow"),
    price: { input: 0, output: 0 },
    // The runtime's own function calling makes the model fill in every optional argument.
    toolsInPrompt: true,
  });

  context.bind(PROVIDERS, "local", {
    isConnected: async () => names().length > 0,
    defaultModel: async () => names()[0],
    describe,
    listModels: async () => names().map((id) => ({ ...describe(id), provider: "local", id })),
    async complete(id, request, options) {
      engine ??= import("./engine.ts").then(({ Engine }) => new Engine(context));
      return (await engine).complete(id, pathOf(id), request, options);
    },
  });
  context.bind(LOGINS, "local", {
    connect: async (input) => (await import("./set-up.ts")).setUp(context, input),
    connected: async () => (names().length ? ["local"] : []),
    async disconnect(_provider, { workspace, dialogs }) {
      dialogs.inform(`The files stay on disk: ${Object.values(settings.get("localModels")).join(", ")}`);
      await workspace.saveSetting("localModels", undefined);
    },
  });
}
