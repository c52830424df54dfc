import type { PluginContext } from "#kernel/api";
import { PROMPT_SECTIONS } from "#kernel/contracts/context";
import { HOST, WORKSPACE } from "#kernel/contracts/kernel";
import { RUN_HOOKS } from "#kernel/contracts/runs";
import { NestedInstructions } from "./nested.ts";
import { instructionsSection } from "./section.ts";

export function activate(context: PluginContext): void {
  const [{ home }, workspace] = [context.get(HOST), context.get(WORKSPACE)];
  context.bind(PROMPT_SECTIONS, "instructions", (run) => instructionsSection(home, workspace, run));
  context.bind(RUN_HOOKS, "nested-instructions", new NestedInstructions(workspace.root));
}
