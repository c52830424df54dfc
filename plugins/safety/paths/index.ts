import type { PluginContext } from "#kernel/api";
import { PATHS } from "#kernel/contracts/files";
import { FILE_KINDS } from "#kernel/contracts/kernel";
import { Boundary } from "./boundary.ts";
import { readDenyPatterns } from "./ignore-file.ts";

export function activate(context: PluginContext): void {
  context.provide(PATHS, context.create(Boundary));
  context.bind(FILE_KINDS, "ignore-file", readDenyPatterns);
}
