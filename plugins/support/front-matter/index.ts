import type { PluginContext } from "#kernel/api";
import { FRONT_MATTER } from "#kernel/contracts/front-matter";
import { readMarkdown } from "./read.ts";

export function activate(context: PluginContext): void {
  context.provide(FRONT_MATTER, { read: readMarkdown });
}
