import type { PluginContext } from "#kernel/api";
import { LANGUAGES } from "#kernel/contracts/languages";
import { type Plan, type ToolInputs, TOOLS } from "#kernel/contracts/tools";
import { CHECKERS } from "#kernel/contracts/verification";
import { EditorChecker } from "./checker.ts";
import { planDebug } from "./debug.ts";
import { Project } from "./project.ts";
import { editorQueries } from "./queries.ts";
import { planTask } from "./tasks.ts";

export function activate(context: PluginContext): void {
  const bind = <Name extends keyof ToolInputs>(
    name: Name,
    plan: (input: ToolInputs[Name], project: Project) => Plan | Promise<Plan>,
  ): void =>
    context.bind(TOOLS, name, { prepare: async (input: ToolInputs[Name], run) => plan(input, await Project.of(run)) });
  context.provide(LANGUAGES, {
    areAvailable: async () => true,
    queries: async (run, signal) => editorQueries(await Project.of(run), signal),
  });
  context.bind(CHECKERS, "editor", new EditorChecker());
  bind("run_task", planTask);
  bind("start_debug", planDebug);
}
