import { DocumentError, isRecord, messageOf, parseJsonc, parseYaml } from "#kernel/api";
import type { AgentFile } from "#kernel/contracts/agents";
import type { FileReading } from "#kernel/contracts/kernel";
import { EDITING, READING, RUNNING } from "#kernel/contracts/tool-names";

const GROUPS: Record<string, readonly string[]> = {
  read: READING,
  edit: EDITING,
  command: RUNNING,
  browser: ["browser_*"],
  mcp: ["mcp__*"],
  modes: [],
};
/** Every Roo mode has these. */
const ALWAYS = ["ask_user", "update_plan"];

const textOf = (value: unknown): string | undefined => (typeof value === "string" && value.trim()) || undefined;

function agentOf(mode: unknown): AgentFile {
  if (!isRecord(mode) || !textOf(mode.roleDefinition)) throw new Error('A mode needs a "roleDefinition"');
  if (!Array.isArray(mode.groups)) throw new Error('"groups" must list its tools');
  const groups = mode.groups.map((group: unknown) => {
    const [name, options] = [group].flat();
    if (typeof name !== "string")
      throw new Error('"groups" has an entry that is not a name, or a name and its options');
    const pattern = isRecord(options) ? textOf(options.fileRegex) : undefined;
    if (pattern && name !== "edit") throw new Error(`"fileRegex" can limit only the edit group, not ${name}`);
    return { name, pattern: pattern && String(new RegExp(pattern)) };
  });
  const patterns = groups.flatMap(({ pattern }) => pattern ?? []);
  const slug = textOf(mode.slug);
  return {
    name: textOf(mode.name) ?? slug,
    aliases: slug ? [slug] : undefined,
    description: textOf(mode.description) ?? textOf(mode.roleDefinition),
    prompt: [mode.roleDefinition, mode.customInstructions].flatMap((part) => textOf(part) ?? []).join("\n\n"),
    tools: [...groups.flatMap(({ name }) => (Object.hasOwn(GROUPS, name) && GROUPS[name]) || []), ...ALWAYS],
    writtenTools: groups.map(({ name }) => name),
    editPaths: patterns.length ? patterns : undefined,
  };
}

export async function readRooModes(text: string): Promise<FileReading> {
  const document = await (text.trimStart().startsWith("{") ? parseJsonc(text) : parseYaml(text));
  const modes = isRecord(document.value) ? document.value.customModes : undefined;
  if (!Array.isArray(modes)) throw new DocumentError('The file needs a list of "customModes".', 1);
  const reading: Required<Omit<FileReading, "lines">> = { items: [], problems: [] };
  for (const [index, mode] of modes.entries()) {
    try {
      const agent = agentOf(mode);
      if (!agent.name) throw new Error('A mode needs a "slug"');
      reading.items.push({ ...agent });
    } catch (error) {
      const message = `This mode is not loaded. ${messageOf(error)}.`;
      reading.problems.push({ line: document.lineOf(["customModes", String(index)]), message, severity: "error" });
    }
  }
  return reading;
}
