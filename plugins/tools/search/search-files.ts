import { inject, injectable } from "#kernel/api";
import { PATHS, type Paths } from "#kernel/contracts/files";
import { HOST, type Host } from "#kernel/contracts/kernel";
import type { Run } from "#kernel/contracts/runs";
import type { Plan, Tool, ToolInputs } from "#kernel/contracts/tools";
import { Area } from "./area.ts";
import { Findings } from "./findings.ts";
import { nameFilter } from "./globs.ts";
import { ripgrep } from "./ripgrep.ts";

type Input = ToolInputs["search_files"];

@injectable()
export class SearchFiles implements Tool<Input> {
  constructor(
    @inject(PATHS) private readonly paths: Paths,
    @inject(HOST) private readonly host: Host,
  ) {}

  prepare({ pattern, path = "." }: Input, run: Run): Plan {
    const area = new Area(this.paths, nameFilter(pattern), path, run);
    const target = area.start.absolute;
    return {
      title: `Find ${pattern}${area.suffix}`,
      effects: [{ kind: "file.read", path: target }],
      execute: async ({ signal }) => {
        const findings = new Findings(run);
        await ripgrep({ args: ["--files"], target, separator: "\0", env: this.host.env, signal }, (absolute) => {
          const name = area.nameOf(absolute);
          return !name || findings.add(name, name);
        });
        return findings.result("No files match.");
      },
    };
  }
}
