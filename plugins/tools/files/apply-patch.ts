import { inject, injectable } from "#kernel/api";
import { PATHS, type Paths } from "#kernel/contracts/files";
import type { Run } from "#kernel/contracts/runs";
import type { Plan, Tool, ToolInputs } from "#kernel/contracts/tools";

type Input = ToolInputs["apply_patch"];

@injectable()
export class ApplyPatch implements Tool<Input> {
  constructor(@inject(PATHS) private readonly paths: Paths) {}

  async prepare({ input }: Input, run: Run): Promise<Plan> {
    return (await import("./patch/plan.ts")).planPatch(input, this.paths, run);
  }
}
