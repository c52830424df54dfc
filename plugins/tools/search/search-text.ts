import { inject, injectable, outputFilterOf } from "#kernel/api";
import { PATHS, type Paths } from "#kernel/contracts/files";
import { HOST, type Host } from "#kernel/contracts/kernel";
import type { Run } from "#kernel/contracts/runs";
import { type Plan, type Tool, type ToolInputs } from "#kernel/contracts/tools";
import { SearchScope } from "./search-scope.ts";
import { SearchResults } from "./search-results.ts";
import { globFilter, typeArguments } from "./globs.ts";
import { Search } from "./search.ts";

type Input = ToolInputs["search_text"];

const MAX_CONTEXT_LINES = 20;
const MAX_LINE_CHARS = 300;
/** ripgrep cuts a line well past the part that is shown, so that the filters see a secret there whole. */
const MAX_COLUMNS = 5000;
// Not --json, whose records are as long as the file's lines.
const FORMAT = [
  "--line-number",
  "--with-filename",
  "--no-heading",
  `--max-columns=${MAX_COLUMNS}`,
  "--max-columns-preview",
];
/** A path, then a line number with `:` for a match or `-` for context. Notes on binary files do not fit it. */
const RECORD = /^([^\0]+)\0(\d+)([:-])(.*?)\r?$/s;

const contextArgument = ({ context = 0 }: Input): string =>
  `--context=${Math.min(Math.max(context, 0), MAX_CONTEXT_LINES)}`;

function argumentsFor({ pattern, glob = "", ignore_case }: Input): string[] {
  return [
    "--crlf",
    "--engine=auto",
    // A line break in a name would split a record, and hide whose text it is.
    "--glob=!*\n*",
    ...(ignore_case ? ["--ignore-case"] : []),
    ...typeArguments(glob),
    "--regexp",
    pattern,
  ];
}

function cut(line: string): string {
  if (line.length <= MAX_LINE_CHARS) return line;
  // Half of a surrogate pair makes some providers refuse the request.
  return `${line.slice(0, MAX_LINE_CHARS).replace(/[\ud800-\udbff]$/, "")} [... omitted end of long line]`;
}

@injectable()
export class SearchText implements Tool<Input> {
  constructor(
    @inject(PATHS) private readonly paths: Paths,
    @inject(HOST) private readonly host: Host,
  ) {}

  async prepare(input: Input, run: Run): Promise<Plan> {
    const { glob = "", path = "." } = input;
    const scope = await SearchScope.of(this.paths, globFilter(glob), glob, path, run);
    return {
      title: `Search for ${input.pattern}${scope.suffix}`,
      effects: [{ kind: "file.read", path: scope.target }],
      execute: async ({ signal }) => {
        const results = new SearchResults(run);
        const filtered = await outputFilterOf(run);
        const shortened = (text: string): string => (text.length > MAX_LINE_CHARS ? cut(filtered(text)) : text);
        let file: { absolute: string; name?: string } | undefined;
        const search = new Search(scope, this.host.env, signal);
        await search.run([...FORMAT, contextArgument(input), ...argumentsFor(input)], "\n", (record) => {
          const [, absolute, line, mark, text = ""] = RECORD.exec(record) ?? [];
          if (!absolute) return true;
          if (file?.absolute !== absolute) file = { absolute, name: scope.nameOf(absolute) };
          return (
            !file.name || results.add(file.name, `${file.name}${mark}${line}${mark}${shortened(text)}`, mark === ":")
          );
        });
        return results.result(results.isEmpty ? await search.whyNoMatches(argumentsFor(input), glob) : search.gap);
      },
    };
  }
}
