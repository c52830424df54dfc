import { inject, injectable } from "#kernel/api";
import { PATHS, type Paths } from "#kernel/contracts/files";
import { HOST, type Host } from "#kernel/contracts/kernel";
import type { Run } from "#kernel/contracts/runs";
import type { Plan, Tool, ToolInputs } from "#kernel/contracts/tools";
import { SearchScope } from "./search-scope.ts";
import { SearchResults } from "./search-results.ts";
import { nameFilter } from "./globs.ts";
import { Search } from "./search.ts";

type Input = ToolInputs["search_files"];

@injectable()
export class SearchFiles implements Tool<Input> {
  constructor(
    @inject(PATHS) private readonly paths: Paths,
    @inject(HOST) private readonly host: Host,
  ) {}

  async prepare({ pattern, path = "." }: Input, run: Run): Promise<Plan> {
    const scope = await SearchScope.of(this.paths, nameFilter(pattern), pattern, path, run);
    return {
      title: `Find ${pattern}${scope.suffix}`,
      effects: [{ kind: "file.read", path: scope.target }],
      execute: async ({ signal }) => {
        const results = new SearchResults(run);
        const search = new Search(scope, this.host.env, signal);
        await search.run(["--files"], "\0", (absolute) => {
          const name = scope.nameOf(absolute);
          return !name || results.add(name, name);
        });
        return results.result(results.isEmpty ? await search.whyNoFiles() : search.gap);
      },
    };
  }
}
