import type { PluginContext } from "#kernel/api";
import { CONFIG_FILES } from "#kernel/contracts/config-files";
import { YamlFiles } from "./files.ts";

export function activate(context: PluginContext): void {
  context.provide(CONFIG_FILES, context.create(YamlFiles));
}
