// Takes one skill's folder out of a source.
import { posix } from "node:path";
import { contentHash, fold, messageOf, SleepyError } from "#kernel/api";
import type { PreviewOptions, SkillPackage } from "#kernel/contracts/marketplace";
import type { Skills } from "#kernel/contracts/skills";
import { copiesIn, readCopies, refusal, SKILL_RULES } from "./copies.ts";
import { ORIGIN_FILE } from "./installed.ts";
import { type Entry, subtree, type Tree } from "./tree.ts";

type Files = SkillPackage["files"];

const MAX_NAMED = 40;
const MAX_OPENED = 200;

export const isSkillFile = (path: string): boolean => posix.basename(path).toLowerCase() === "skill.md";

export function hashOf(files: Files): string {
  const sorted = files.toSorted((a, b) => (a.path < b.path ? -1 : 1));
  // Windows has no executable bits to read back.
  return contentHash(
    ...sorted.map(({ path, content, executable }) =>
      contentHash(path, String(executable && process.platform !== "win32"), content),
    ),
  );
}

/** Many repositories have the same skill in a folder for each agent. */
async function areCopies(folders: string[], skillFiles: Entry[], tree: Tree): Promise<boolean> {
  if (folders.length === 1) return true;
  const texts = new Set<string>();
  for (const entry of skillFiles.filter(({ path }) => folders.includes(posix.dirname(path))))
    if (texts.add((await tree.read(entry)).toString()).size > 1) return false;
  return true;
}

/** The skills' folders that the options mean. A skill at the source's root is the only one. */
export async function foldersIn(tree: Tree, skills: Skills, options: PreviewOptions): Promise<string[]> {
  const found = tree.entries.filter(({ path, kind }) => kind !== "link" && isSkillFile(path));
  const folders = [...new Set(found.map(({ path }) => posix.dirname(path)))];
  const wanted = options.skill && fold(options.skill);
  const names = folders.map((folder) => (folder === "." ? tree.name : posix.basename(folder)));
  const list = `${names.slice(0, MAX_NAMED).join(", ")}${names.length > MAX_NAMED ? ` and ${names.length - MAX_NAMED} more` : ""}`;
  if (!folders.length)
    throw new SleepyError({
      code: "marketplace.not-found",
      problem: `${tree.source} contains no SKILL.md.`,
      next: "Check the link.",
    });
  if (wanted) {
    if (options.skill && folders.includes(options.skill)) return [options.skill];
    const matches = folders.filter((folder, index) => fold(folder) === wanted || fold(names[index] ?? "") === wanted);
    for (const entry of matches.length ? [] : found.slice(0, MAX_OPENED)) {
      const described = await skills.describe((await tree.read(entry)).toString(), "").catch(() => undefined);
      if (described && fold(described.name) === wanted) matches.push(posix.dirname(entry.path));
    }
    const [first] = matches;
    if (first && (await areCopies(matches, found, tree))) return [first];
    if (first)
      throw new SleepyError({
        code: "usage.several-skills",
        problem: `${tree.source} contains ${matches.length} skills with the name "${options.skill}".`,
        next: `Name one by its folder: ${matches.slice(0, MAX_NAMED).join(", ")}.`,
      });
    throw new SleepyError({
      code: "usage.unknown-skill",
      problem: `${tree.source} has no skill "${options.skill}".`,
      next: `Available skills: ${list}.`,
    });
  }
  if (folders.includes(".")) return ["."];
  if (folders.length === 1 || options.choose) return folders.length === 1 ? folders : (options.choose?.(folders) ?? []);
  throw new SleepyError({
    code: "usage.several-skills",
    problem: `${tree.source} contains ${folders.length} skills: ${list}.`,
    next: "Choose one with --skill NAME, or pass --all.",
  });
}

export async function packageOf(tree: Tree, folder: string, skills: Skills): Promise<SkillPackage> {
  const prefix = folder === "." ? "" : `${folder}/`;
  const own = subtree(tree, folder);
  const entries = own.entries.filter(({ path }) => path !== ORIGIN_FILE);
  const { copies, leftOut } = await copiesIn({ ...own, entries }, ".", SKILL_RULES);
  const link = leftOut.find(({ target }) => target !== undefined);
  if (link) throw refusal(`${link.path} is a link to ${link.target}, which is not inside the skill's folder.`);
  const files = await readCopies(own, copies, SKILL_RULES);
  const text = files.find(({ path }) => path.toLowerCase() === "skill.md")?.content.toString() ?? "";
  const { name, description, body } = await skills
    .describe(text, folder === "." ? tree.name : posix.basename(folder))
    .catch((error: unknown) => {
      throw refusal(`${prefix}SKILL.md cannot be read. ${messageOf(error)}`);
    });
  const notes = leftOut.map(({ path }) => `The submodule ${path} is left out.`);
  return {
    name,
    description,
    instructions: body,
    files,
    notes,
    source: tree.source,
    folder,
    commit: tree.commit,
    hash: hashOf(files),
  };
}
