import type { PluginContext } from "#kernel/api";
import { PROMPT_SECTIONS } from "#kernel/contracts/context";
import { RUN_HOOKS } from "#kernel/contracts/runs";
import { NestedInstructions } from "./nested.ts";
import { InstructionsPrompt } from "./section.ts";

export function activate(context: PluginContext): void {
  context.bind(PROMPT_SECTIONS, "instructions", context.create(InstructionsPrompt).section);
  context.bind(RUN_HOOKS, "nested-instructions", context.create(NestedInstructions));
}
