import { inject, injectable, SleepyError } from "#kernel/api";
import { PATHS, type Paths } from "#kernel/contracts/files";
import type { Run } from "#kernel/contracts/runs";
import type { Plan, Tool, ToolInputs } from "#kernel/contracts/tools";
import { changePlan, contentOf } from "./content.ts";
import { isLink, statOf } from "./disk.ts";
import { locate, notFound, respellingNote } from "./names.ts";
import { seen } from "./seen.ts";

type Input = ToolInputs["delete_file"];

@injectable()
export class DeleteFile implements Tool<Input> {
  constructor(@inject(PATHS) private readonly paths: Paths) {}

  async prepare({ path }: Input, run: Run): Promise<Plan> {
    const file = locate(path, this.paths, { keepLink: true });
    const link = isLink(file.absolute);
    if (!link && statOf(file.absolute)?.isDirectory())
      throw new SleepyError({
        code: "file.not-a-file",
        problem: `${file.relative} is a folder.`,
        next: "Delete its files one by one, or use run_command.",
      });
    const before = link ? undefined : await contentOf(file, run.scope);
    if (!link && !before) throw notFound(file, this.paths);
    const what = link ? `the link ${file.relative}` : file.relative;
    const notes = [`Deleted ${what}.`, respellingNote(path, file, this.paths)];
    return changePlan(
      `Delete ${what}`,
      { kind: "file.delete", path: file.absolute, before },
      { text: notes.filter(Boolean).join(" "), details: seen(file, undefined) },
      this.paths,
    );
  }
}
