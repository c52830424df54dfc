import { readdirSync } from "node:fs";
import { dirname, join } from "node:path";
import { readText } from "#kernel/api";
import { FRONT_MATTER, type MarkdownFile } from "#kernel/contracts/front-matter";
import type { FileReading, Scope } from "#kernel/contracts/kernel";
import type { Skill, SkillData } from "#kernel/contracts/skills";

const MAX_LISTED_FILES = 60;
const MAX_DEPTH = 4;

export function dataOf(file: MarkdownFile, folderName: string): SkillData {
  return {
    name: file.text("name") ?? folderName,
    description: [file.text("description") ?? file.opening(), file.text("when_to_use")].filter(Boolean).join(" "),
    ...(String(file.get("disable-model-invocation")) === "true" && { "disable-model-invocation": true }),
  };
}

export async function describe(text: string, folderName: string, scope: Scope): Promise<SkillData & { body: string }> {
  const file = (await scope.get(FRONT_MATTER)).read(text);
  return { ...dataOf(file, folderName), body: file.body };
}

export async function readingOf(text: string, folderName: string, scope: Scope): Promise<FileReading> {
  const file = (await scope.get(FRONT_MATTER)).read(text);
  return { items: [{ ...dataOf(file, folderName) }], problems: file.warnings };
}

function filesIn(folder: string, depth = 0): string[] {
  return readdirSync(folder, { withFileTypes: true })
    .filter(({ name }) => !name.startsWith(".") && name !== "node_modules")
    .flatMap((entry) =>
      entry.isDirectory() && depth < MAX_DEPTH
        ? filesIn(join(folder, entry.name), depth + 1).map((path) => `${entry.name}/${path}`)
        : [entry.name],
    );
}

/** The body, with what the model needs to reach the skill's other files. */
export async function instructionsOf({ path }: Skill, scope: Scope): Promise<string> {
  const folder = dirname(path);
  const body = (await scope.get(FRONT_MATTER))
    .read(readText(path))
    .body.replaceAll("${CLAUDE_SKILL_DIR}", () => folder)
    .replaceAll("$ARGUMENTS", "(what the user asked for)");
  const others = filesIn(folder).filter((name) => name.toLowerCase() !== "skill.md");
  if (!others.length) return body;
  const more = others.length > MAX_LISTED_FILES ? ` and ${others.length - MAX_LISTED_FILES} more` : "";
  return `${body}\n\n[The skill's files are in ${folder}. Read one with use_skill's file argument, and run a script by its full path: ${others.slice(0, MAX_LISTED_FILES).join(", ")}${more}.]`;
}
