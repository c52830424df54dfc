// Takes one skill's folder out of a source, and refuses what could not be written safely.
import { posix } from "node:path";
import { contentHash, fold, messageOf, SleepyError } from "#kernel/api";
import type { PreviewOptions, SkillPackage } from "#kernel/contracts/marketplace";
import type { Skills } from "#kernel/contracts/skills";
import { ORIGIN_FILE } from "./installed.ts";
import { type Entry, MAX_BYTES, MAX_FILES, type Tree } from "./tree.ts";

type Files = SkillPackage["files"];

const AT_ONCE = 6;
const MAX_NAMED = 40;
const MAX_OPENED = 200;
/** Names that leave the folder, or that Windows or git give a meaning of their own. */
const UNSAFE_STEP = /^(?:\.*|\.git|git~1|(?:con|prn|aux|nul|com\d|lpt\d)(?:\..*)?)$|[\\:\p{Cc}]|[. ]$/iu;

const isSkillFile = (path: string): boolean => posix.basename(path).toLowerCase() === "skill.md";
const refusal = (problem: string): SleepyError =>
  new SleepyError({ code: "marketplace.refused", problem, next: "Nothing was installed." });

export function hashOf(files: Files): string {
  const sorted = files.toSorted((a, b) => (a.path < b.path ? -1 : 1));
  // Windows has no executable bits to read back.
  return contentHash(
    ...sorted.map(({ path, content, executable }) =>
      contentHash(path, String(executable && process.platform !== "win32"), content),
    ),
  );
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
    const byFolder = folders.find((folder, index) => fold(folder) === wanted || fold(names[index] ?? "") === wanted);
    if (byFolder) return [byFolder];
    for (const entry of found.slice(0, MAX_OPENED)) {
      const described = await skills.describe((await tree.read(entry)).toString(), "").catch(() => undefined);
      if (described && fold(described.name) === wanted) return [posix.dirname(entry.path)];
    }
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

function checkNames(paths: string[]): void {
  const seen = new Set<string>();
  for (const path of paths) {
    if (path.split("/").some((step) => UNSAFE_STEP.test(step)))
      throw refusal(`The skill has a file with the unsafe name ${JSON.stringify(path)}.`);
    const key = path.normalize().toLowerCase();
    if (seen.has(key)) throw refusal(`The skill has two files named ${path} that differ only in letter case.`);
    seen.add(key);
  }
}

/** A link within the skill becomes a copy, which works on every system. */
async function withoutLinks(
  inside: Entry[],
  read: (entry: Entry) => Promise<Buffer>,
): Promise<[path: string, from: Entry][]> {
  const plain = inside.filter(({ kind }) => kind === "file" || kind === "executable");
  const copies = plain.map((entry): [string, Entry] => [entry.path, entry]);
  for (const link of inside.filter(({ kind }) => kind === "link")) {
    const written = (await read(link)).toString();
    const target = posix.join(posix.dirname(link.path), written).replace(/\/$/, "");
    const reached = posix.isAbsolute(written)
      ? []
      : plain.filter(({ path }) => path === target || path.startsWith(`${target}/`));
    if (!reached.length) throw refusal(`${link.path} is a link to ${written}, which is not inside the skill's folder.`);
    copies.push(...reached.map((entry): [string, Entry] => [link.path + entry.path.slice(target.length), entry]));
    if (copies.length > MAX_FILES) break;
  }
  return copies;
}

export async function packageOf(tree: Tree, folder: string, skills: Skills): Promise<SkillPackage> {
  const prefix = folder === "." ? "" : `${folder}/`;
  const inside = tree.entries
    .filter(({ path }) => path.startsWith(prefix) && path !== prefix + ORIGIN_FILE)
    .map((entry) => ({ ...entry, path: entry.path.slice(prefix.length) }));
  const read = (entry: Entry): Promise<Buffer> => tree.read({ ...entry, path: prefix + entry.path });
  const checkSize = (count: number, bytes: number): void => {
    if (count > MAX_FILES || bytes > MAX_BYTES)
      throw refusal(`The skill is over the limit of ${MAX_FILES} files or ${MAX_BYTES >> 20} MiB.`);
  };
  checkSize(inside.length, 0);
  checkNames(inside.map(({ path }) => path));
  const copies = await withoutLinks(inside, read);
  checkSize(
    copies.length,
    copies.reduce((sum, [, { size }]) => sum + size, 0),
  );

  const files: Files = [];
  for (let start = 0, bytes = 0; start < copies.length; start += AT_ONCE) {
    const batch = await Promise.all(
      copies
        .slice(start, start + AT_ONCE)
        .map(async ([path, from]) => ({ path, content: await read(from), executable: from.kind === "executable" })),
    );
    // The sizes in a listing are only what the server claims.
    checkSize(0, (bytes += batch.reduce((sum, { content }) => sum + content.length, 0)));
    files.push(...batch);
  }
  const text = files.find(({ path }) => path.toLowerCase() === "skill.md")?.content.toString() ?? "";
  const { name, description, body } = await skills
    .describe(text, folder === "." ? tree.name : posix.basename(folder))
    .catch((error: unknown) => {
      throw refusal(`${prefix}SKILL.md cannot be read. ${messageOf(error)}`);
    });
  const notes = inside
    .filter(({ kind }) => kind === "submodule")
    .map(({ path }) => `The submodule ${path} is left out.`);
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
