// On the start-up path for its run hook, so each kind of check is imported on first use.
import type { PluginContext } from "#kernel/api";
import { type Run, RUN_HOOKS } from "#kernel/contracts/runs";
import { type Tool, TOOL_STAGES, TOOLS } from "#kernel/contracts/tools";
import type { Edits } from "./edits.ts";

/** It may have done so in an earlier run, which paused or was killed, or through a subagent. */
function turnChangedFiles({ thread: { activeEvents } }: Run): boolean {
  const start = activeEvents.findLastIndex((event) => event.type === "user" && !event.steer);
  return activeEvents.slice(start).some(({ type }) => type === "changes");
}

export function activate(context: PluginContext): void {
  const edited = new WeakMap<Run, Promise<Edits>>();
  const isOn = (run: Run): boolean => run.settings.get("autoVerifyEnabled");

  function editsOf(run: Run): Promise<Edits> {
    const edits = edited.get(run) ?? import("./edits.ts").then(({ Edits }) => new Edits(run));
    edited.set(run, edits);
    return edits;
  }

  context.bind(TOOL_STAGES, "verification", async (call, { run }, next) =>
    isOn(run) && call.tool !== "verify" ? (await editsOf(run)).watch(call.effects, next) : next(),
  );
  context.bind(RUN_HOOKS, "verification", {
    beforeFinish: async (run) =>
      isOn(run) && (edited.has(run) || turnChangedFiles(run)) ? (await editsOf(run)).review() : undefined,
  });
  const verify: Tool = {
    prepare: async (_input, run) => (await import("./verify.ts")).planChecks(await editsOf(run), run),
  };
  context.bind(TOOLS, "verify", verify);
}
