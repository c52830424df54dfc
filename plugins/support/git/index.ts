import type { PluginContext } from "#kernel/api";
import { GIT } from "#kernel/contracts/git";
import { GitRunner } from "./runner.ts";

export function activate(context: PluginContext): void {
  context.provide(GIT, context.create(GitRunner));
}
