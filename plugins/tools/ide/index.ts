// On the start-up path for its condition, so the tools are imported on first use.
import type { PluginContext } from "#kernel/api";
import { LANGUAGES } from "#kernel/contracts/languages";
import { type Plan, TOOL_CONDITIONS, type ToolInputs, TOOLS } from "#kernel/contracts/tools";
import type { Project } from "./project.ts";

type Planner<Name extends keyof ToolInputs> = (input: ToolInputs[Name], project: Project) => Plan | Promise<Plan>;

export function activate(context: PluginContext): void {
  const bind = <Name extends keyof ToolInputs>(name: Name, load: () => Promise<Planner<Name>>): void =>
    context.bind(TOOLS, name, {
      prepare: async (input: ToolInputs[Name], run) =>
        (await load())(input, await (await import("./project.ts")).Project.of(run)),
    });
  context.bind(TOOL_CONDITIONS, "ide", async (run) => (await run.scope.find(LANGUAGES))?.areAvailable(run) ?? false);
  bind("ide_diagnostics", async () => (await import("./diagnostics.ts")).planDiagnostics);
  bind("ide_usages", async () => (await import("./navigation.ts")).planUsages);
  bind("ide_definition", async () => (await import("./navigation.ts")).planDefinition);
  bind("ide_symbols", async () => (await import("./navigation.ts")).planSymbols);
  bind("ide_rename", async () => (await import("./refactorings.ts")).planRename);
  bind("ide_code_actions", async () => (await import("./refactorings.ts")).planCodeActions);
}
