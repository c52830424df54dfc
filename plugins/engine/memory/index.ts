import { inject, injectable, type PluginContext, SleepyError } from "#kernel/api";
import { COMMAND_LIST, type CommandResult } from "#kernel/contracts/commands";
import { FILES, type Files, PATHS, type Paths } from "#kernel/contracts/files";
import { MEMORY_FILE } from "#kernel/contracts/instructions";
import { type FileWrite, type Plan, type Tool, type ToolInputs, TOOLS } from "#kernel/contracts/tools";

const MAX_CHARS = 16_000;
const HEADING = "# Project memory\n\n";

/** Each note is one list item. All else in the file is the user's, and stays as it is. */
function withNote(text: string, { note, replaces = "" }: ToolInputs["remember"]): string {
  const ending = text.includes("\r\n") ? "\r\n" : "\n";
  const flat = (words: string): string => words.replace(/\s+/g, " ").trim();
  const item = flat(note) && `- ${flat(note)}${ending}`;
  const lines = (text.endsWith("\n") ? text : text + ending).split(/(?<=\n)/);
  if (!flat(replaces)) return lines.includes(item) ? text : lines.join("") + item;
  const old = lines.filter((line) => flat(line).includes(flat(replaces)));
  if (old.length === 1) return lines.map((line) => (line === old[0] ? item : line)).join("");
  throw new SleepyError({
    code: "memory.no-single-match",
    problem: `"replaces" matches ${old.length} lines of the memory.`,
    next: "Quote text that appears in exactly one line.",
  });
}

@injectable()
class ProjectMemory implements Tool<ToolInputs["remember"]> {
  constructor(
    @inject(PATHS) private readonly paths: Paths,
    @inject(FILES) private readonly files: Files,
  ) {}

  async prepare(input: ToolInputs["remember"]): Promise<Plan> {
    const path = this.paths.admit(MEMORY_FILE).absolute;
    const before = await this.files.read(path);
    const text = withNote(before?.toString() || HEADING, input);
    if (text.length > MAX_CHARS && text.length > (before?.length ?? 0))
      throw new SleepyError({
        code: "memory.full",
        problem: `The memory is limited to ${MAX_CHARS} characters.`,
        next: "Replace or drop outdated notes.",
      });
    const change: FileWrite = { kind: "file.write", path, before, after: Buffer.from(text) };
    return {
      title: "Update the project's memory",
      effects: [change],
      execute: async () => (await this.files.apply(change), { text: "Saved." }),
    };
  }

  async show(): Promise<CommandResult> {
    const path = this.paths.admit(MEMORY_FILE).absolute;
    const found = await this.files.read(path);
    if (!found) await this.files.apply({ kind: "file.write", path, before: undefined, after: Buffer.from(HEADING) });
    const text = found?.toString() ?? HEADING;
    return { text: `${path}\n\n${text}`, json: { path, text }, open: path };
  }
}

export function activate(context: PluginContext): void {
  const memory = context.create(ProjectMemory);
  context.bind(TOOLS, "remember", memory);
  context.bind(COMMAND_LIST, "memory", () => memory.show());
}
