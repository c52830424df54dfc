import { inject, injectable } from "#kernel/api";
import type { PromptSection } from "#kernel/contracts/context";
import { WORKSPACE, type Workspace } from "#kernel/contracts/kernel";

const SYSTEM_NAMES: Partial<Record<NodeJS.Platform, string>> = { darwin: "macOS", linux: "Linux", win32: "Windows" };

@injectable()
export class EnvironmentPrompt {
  constructor(@inject(WORKSPACE) private readonly workspace: Workspace) {}

  /** Uses the thread's start date, because today's date would change the prompt at midnight. */
  readonly section: PromptSection = ({ thread }) => {
    const system = SYSTEM_NAMES[process.platform] ?? process.platform;
    return `The workspace is ${this.workspace.root}, on ${system}. This conversation began on ${new Date(thread.header.createdAt).toDateString()}.`;
  };
}
