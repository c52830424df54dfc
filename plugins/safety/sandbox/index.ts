// Loaded for every command, so all the rest waits until the sandbox is used.
import { messageOf, type PluginContext } from "#kernel/api";
import { type Finding, HEALTH_CHECKS } from "#kernel/contracts/commands";
import type { Settings } from "#kernel/contracts/settings";
import { LAUNCH_WRAPPERS, SANDBOX, sandboxChoice } from "#kernel/contracts/shell";
import { TOOL_STAGES } from "#kernel/contracts/tools";
import type { CommandSandbox } from "./command-sandbox.ts";

export function activate(context: PluginContext): void {
  let loading: Promise<CommandSandbox> | undefined;
  const load = (): Promise<CommandSandbox> =>
    (loading ??= import("./command-sandbox.ts").then(({ CommandSandbox }) => context.create(CommandSandbox)));

  async function health(settings: Settings): Promise<Finding> {
    if (sandboxChoice(settings) === false)
      return { name: "sandbox", status: "skipped", detail: "The sandbox is turned off in your settings." };
    const isRequired = settings.get("sandbox");
    const isUsed = isRequired || settings.get("approvalMode") === "auto";
    try {
      await (await load()).check(settings);
      const detail = `The sandbox works. Commands run in it in ${isRequired ? "every" : "auto"} mode.`;
      return { name: "sandbox", status: "ok", detail };
    } catch (error) {
      const status = isRequired ? "error" : isUsed ? "warning" : "skipped";
      return { name: "sandbox", status, detail: messageOf(error) };
    }
  }

  context.provide(SANDBOX, {
    health,
    check: async ({ settings }) => (await load()).check(settings),
    watch: async (call, run, work) => (await load()).watch(call, run, work),
    describe: async (run) => (await load()).describe(run),
  });
  context.bind(LAUNCH_WRAPPERS, "sandbox", async (launch, run, given) =>
    (given?.sandboxed ?? run.settings.get("sandbox")) ? (await load()).wrap(launch, run, given?.call) : launch,
  );
  context.bind(TOOL_STAGES, "sandbox", async (call, { run }, next) =>
    call.effects.some((effect) => effect.kind === "command" && effect.sandboxed)
      ? (await load()).watch(call, run, next)
      : next(),
  );
  context.bind(HEALTH_CHECKS, "sandbox", async ({ workspace }) => [await health(workspace.settings)]);
  context.onDispose(async () => (await loading)?.close());
}
