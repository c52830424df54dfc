import { inject, injectable, type PluginContext } from "#kernel/api";
import { FRONT_MATTER, type FrontMatter } from "#kernel/contracts/front-matter";
import { FILE_KINDS, type FileReading } from "#kernel/contracts/kernel";
import { readMarkdownAgent } from "./markdown.ts";
import { readRooModes } from "./roo.ts";

@injectable()
class MarkdownAgents {
  constructor(@inject(FRONT_MATTER) private readonly frontMatter: FrontMatter) {}

  read(text: string, path: string): FileReading {
    return readMarkdownAgent(this.frontMatter.read(text), path);
  }
}

export function activate(context: PluginContext): void {
  const agents = context.create(MarkdownAgents);
  context.bind(FILE_KINDS, "agent-markdown", (text, path) => agents.read(text, path));
  context.bind(FILE_KINDS, "agent-roo", readRooModes);
}
