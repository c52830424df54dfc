// On the start-up path for its run hook, so each kind of check is imported on first use.
import type { PluginContext } from "#kernel/api";
import { type Run, RUN_HOOKS } from "#kernel/contracts/runs";
import { type Tool, TOOL_STAGES, TOOLS } from "#kernel/contracts/tools";
import type { Edits } from "./edits.ts";

export function activate(context: PluginContext): void {
  const edited = new WeakMap<Run, Edits>();
  let code: typeof import("./edits.ts") | undefined;
  context.bind(TOOL_STAGES, "verification", async (call, { run }, next) => {
    if (!run.settings.get("autoVerifyEnabled")) return next();
    code ??= await import("./edits.ts");
    const edits = edited.get(run) ?? new code.Edits(run);
    edited.set(run, edits);
    return edits.watch(call.effects, next);
  });
  context.bind(RUN_HOOKS, "verification", { beforeFinish: (run) => edited.get(run)?.review() });
  const verify: Tool = {
    prepare: async (_input, run) => (await import("./verify.ts")).planChecks(edited.get(run), run),
  };
  context.bind(TOOLS, "verify", verify);
}
