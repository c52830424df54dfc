// Loaded for every command, so all the rest waits until the sandbox is on.
import { messageOf, type PluginContext } from "#kernel/api";
import { HEALTH_CHECKS } from "#kernel/contracts/commands";
import { PATHS } from "#kernel/contracts/files";
import { LAUNCH_WRAPPERS, SANDBOX } from "#kernel/contracts/shell";
import type { CommandSandbox } from "./command-sandbox.ts";

export function activate(context: PluginContext): void {
  let loading: Promise<CommandSandbox> | undefined;
  const load = (): Promise<CommandSandbox> =>
    (loading ??= import("./command-sandbox.ts").then(({ CommandSandbox }) => context.create(CommandSandbox)));

  context.provide(SANDBOX, { check: async () => (await load()).check() });
  context.bind(LAUNCH_WRAPPERS, "sandbox", async (launch, { settings, scope }) => {
    if (!settings.get("sandbox")) return launch;
    const configuration = (await (await scope.get(PATHS)).configuration?.(scope)) ?? [];
    const readOnly = [...new Set(configuration.map(({ path }) => path))];
    return (await load()).wrap(launch, settings, readOnly);
  });
  context.bind(HEALTH_CHECKS, "sandbox", async ({ workspace }) => {
    if (!workspace.settings.get("sandbox")) return [];
    try {
      await (await load()).check();
      return [{ name: "sandbox", status: "ok", detail: "Commands run in the sandbox." }];
    } catch (error) {
      return [{ name: "sandbox", status: "error", detail: messageOf(error) }];
    }
  });
}
