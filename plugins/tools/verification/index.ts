// On the start-up path for its run hook, so each kind of check is imported on first use.
import type { PluginContext } from "#kernel/api";
import { type Run, RUN_HOOKS } from "#kernel/contracts/runs";
import { type Tool, TOOL_STAGES, TOOLS } from "#kernel/contracts/tools";
import { earlierOriginals, editedEarlier } from "./earlier-edits.ts";
import type { Edits } from "./edits.ts";

export function activate(context: PluginContext): void {
  const edited = new WeakMap<Run, Promise<Edits>>();
  const isOn = (run: Run): boolean => run.settings.get("autoVerifyEnabled");

  function editsOf(run: Run): Promise<Edits> {
    const edits =
      edited.get(run) ?? import("./edits.ts").then(async ({ Edits }) => new Edits(run, await earlierOriginals(run)));
    edited.set(run, edits);
    return edits;
  }

  const editsIfAny = async (run: Run): Promise<Edits | undefined> =>
    edited.has(run) || (isOn(run) && editedEarlier(run).length) ? editsOf(run) : undefined;

  context.bind(TOOL_STAGES, "verification", async (call, { run }, next) =>
    isOn(run) ? (await editsOf(run)).watch(call.effects, next) : next(),
  );
  context.bind(RUN_HOOKS, "verification", { beforeFinish: async (run) => (await editsIfAny(run))?.review() });
  const verify: Tool = {
    prepare: async (_input, run) => (await import("./verify.ts")).planChecks(await editsIfAny(run), run),
  };
  context.bind(TOOLS, "verify", verify);
}
