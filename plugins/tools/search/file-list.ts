import { join, sep } from "node:path";
import { inject, injectable } from "#kernel/api";
import { type FileList, PATHS, type Paths } from "#kernel/contracts/files";
import { HOST, type Host, WORKSPACE, type Workspace } from "#kernel/contracts/kernel";
import { ripgrep } from "./ripgrep.ts";

const MAX_FILES = 200_000;

@injectable()
export class RipgrepFileList implements FileList {
  constructor(
    @inject(PATHS) private readonly paths: Paths,
    @inject(HOST) private readonly host: Host,
    @inject(WORKSPACE) private readonly workspace: Workspace,
  ) {}

  async under(folder: string, signal = new AbortController().signal): Promise<string[]> {
    const found: string[] = [];
    const target = this.paths.admit(folder).absolute;
    const start = join(this.workspace.root, sep).length;
    await ripgrep(
      { args: ["--files"], target, separator: "\0", env: this.host.env, signal },
      (absolute) => found.push(absolute.slice(start).replaceAll(sep, "/")) < MAX_FILES,
    );
    return this.paths.openAmong(found);
  }
}
