import type { PluginContext } from "#kernel/api";
import { type Plan, type ToolInputs, TOOLS } from "#kernel/contracts/tools";
import { CHECKERS } from "#kernel/contracts/verification";
import { planCodeActions, planRename } from "./refactorings.ts";
import { EditorChecker } from "./checker.ts";
import { planDebug } from "./debug.ts";
import { planDiagnostics } from "./diagnostics.ts";
import { planDefinition, planSymbols, planUsages } from "./navigation.ts";
import { Project } from "./project.ts";
import { planTask } from "./tasks.ts";

export function activate(context: PluginContext): void {
  const bind = <Name extends keyof ToolInputs>(
    name: Name,
    plan: (input: ToolInputs[Name], project: Project) => Plan | Promise<Plan>,
  ): void =>
    context.bind(TOOLS, name, { prepare: async (input: ToolInputs[Name], run) => plan(input, await Project.of(run)) });
  context.bind(CHECKERS, "editor", new EditorChecker());
  bind("ide_diagnostics", planDiagnostics);
  bind("ide_usages", planUsages);
  bind("ide_definition", planDefinition);
  bind("ide_symbols", planSymbols);
  bind("ide_rename", planRename);
  bind("ide_code_actions", planCodeActions);
  bind("run_task", planTask);
  bind("start_debug", planDebug);
}
