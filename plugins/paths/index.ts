import type { PluginContext } from "#kernel/api";
import { PATHS } from "#kernel/contracts/files";
import { Boundary } from "./boundary.ts";

export function activate(context: PluginContext): void {
  context.provide(PATHS, context.create(Boundary));
}
