import { type PluginContext, SleepyError } from "#kernel/api";
import { COMMAND_LIST } from "#kernel/contracts/commands";
import { FILES, PATHS } from "#kernel/contracts/files";
import { MEMORY_FILE } from "#kernel/contracts/instructions";
import { type FileWrite, type Tool, type ToolInputs, TOOLS } from "#kernel/contracts/tools";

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
    problem: `"replaces" fits ${old.length} lines of the memory.`,
    next: "Quote a part of just one.",
  });
}

export function activate(context: PluginContext): void {
  const [paths, files] = [context.get(PATHS), context.get(FILES)];
  const remember: Tool<ToolInputs["remember"]> = {
    async prepare(input) {
      const path = paths.admit(MEMORY_FILE).absolute;
      const before = await files.read(path);
      const text = withNote(before?.toString() || HEADING, input);
      if (text.length > MAX_CHARS && text.length > (before?.length ?? 0))
        throw new SleepyError({
          code: "memory.full",
          problem: `The memory may have ${MAX_CHARS} characters.`,
          next: "Replace or drop outdated notes.",
        });
      const change: FileWrite = { kind: "file.write", path, before, after: Buffer.from(text) };
      return {
        title: "Update the project's memory",
        effects: [change],
        execute: async () => (await files.apply(change), { text: "Kept." }),
      };
    },
  };
  context.bind(TOOLS, "remember", remember);
  context.bind(COMMAND_LIST, "memory", async () => {
    const path = paths.admit(MEMORY_FILE).absolute;
    const found = await files.read(path);
    if (!found) await files.apply({ kind: "file.write", path, before: undefined, after: Buffer.from(HEADING) });
    const text = found?.toString() ?? HEADING;
    return { text: `${path}\n\n${text}`, json: { path, text }, open: path };
  });
}
