import { inject, injectable } from "#kernel/api";
import { PATHS, type Paths } from "#kernel/contracts/files";
import type { Run } from "#kernel/contracts/runs";
import type { Plan, Tool, ToolInputs } from "#kernel/contracts/tools";
import { changePlan, contentOf } from "./content.ts";
import { locateToWrite } from "./names.ts";
import { rewrite } from "./rewrite.ts";
import { seen } from "./seen.ts";

type Input = ToolInputs["write_file"];

@injectable()
export class WriteFile implements Tool<Input> {
  constructor(@inject(PATHS) private readonly paths: Paths) {}

  async prepare({ path, content }: Input, run: Run): Promise<Plan> {
    const { file, note } = locateToWrite(path, this.paths, run);
    const before = await contentOf(file, run.scope);
    const { after, shownAs, text } = await rewrite(file, before, content, run);
    return changePlan(
      `${before ? "Write" : "Create"} ${file.relative}`,
      { kind: "file.write", path: file.absolute, before, after, ...(shownAs && { shownAs }) },
      { text: [text, note].filter(Boolean).join(" "), details: seen(file, after) },
      this.paths,
    );
  }
}
