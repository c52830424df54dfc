import { existsSync } from "node:fs";
import { dirname, join } from "node:path";
import { inject, injectable } from "#kernel/api";
import type { PromptSection } from "#kernel/contracts/context";
import { MEMORY_FILE } from "#kernel/contracts/instructions";
import { HOST, type Host, WORKSPACE, type Workspace } from "#kernel/contracts/kernel";
import { instructionFilesIn } from "./find.ts";

const OTHER_TOOLS_FILES = [".claude/CLAUDE.md", ".github/copilot-instructions.md"];

/** From the repository's root down to the folder, or the folder alone outside a repository. */
function foldersDownTo(folder: string): string[] {
  const folders = [folder];
  for (let each = folder; !existsSync(join(each, ".git")); folders.unshift((each = dirname(each))))
    if (each === dirname(each)) return [folder];
  return folders;
}

@injectable()
export class InstructionsPrompt {
  constructor(
    @inject(HOST) private readonly host: Host,
    @inject(WORKSPACE) private readonly workspace: Workspace,
  ) {}

  readonly section: PromptSection = async (run) => {
    const { home } = this.host;
    const { root, configRoot } = this.workspace;
    const present = (paths: string[]): string[] => paths.filter((path) => existsSync(path));
    const folders = foldersDownTo(root);
    const own = [...instructionFilesIn(home), ...present([join(home, "memory.md")])];
    const project = [
      ...folders.flatMap(instructionFilesIn),
      ...present(OTHER_TOOLS_FILES.map((path) => join(root, path))),
    ];
    const memory = present([join(configRoot, MEMORY_FILE)]);
    const custom = run.settings.get("customInstructions").trim();
    const parts = [custom && `The user's own instructions:\n${custom}`];
    if (own.length + project.length + memory.length) {
      const { InstructionReader } = await import("./reader.ts");
      const reader = await InstructionReader.for(run, root);
      parts.unshift(reader.text(own), reader.text(project, folders[0]), reader.text(memory, configRoot));
    }
    return parts.filter(Boolean).join("\n\n");
  };
}
