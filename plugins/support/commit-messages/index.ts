import type { PluginContext } from "#kernel/api";
import { COMMIT_MESSAGES } from "#kernel/contracts/commit-messages";
import { describe } from "./describe.ts";
import { draft } from "./draft.ts";

export function activate(context: PluginContext): void {
  context.provide(COMMIT_MESSAGES, { draft, describe });
}
