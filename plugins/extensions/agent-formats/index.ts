import type { PluginContext } from "#kernel/api";
import { FRONT_MATTER } from "#kernel/contracts/front-matter";
import { FILE_KINDS } from "#kernel/contracts/kernel";
import { readMarkdownAgent } from "./markdown.ts";
import { readRooModes } from "./roo.ts";

export function activate(context: PluginContext): void {
  const frontMatter = context.get(FRONT_MATTER);
  context.bind(FILE_KINDS, "agent-markdown", (text, path) => readMarkdownAgent(frontMatter.read(text), path));
  context.bind(FILE_KINDS, "agent-roo", readRooModes);
}
