// Skills on disk. A folder is written beside its place and then moved in, so a failure leaves the old version whole.
import fs from "node:fs";
import { basename, dirname, join } from "node:path";
import { ifPresent, messageOf, SleepyError } from "#kernel/api";
import type { Origin, SkillPackage } from "#kernel/contracts/marketplace";

export const ORIGIN_FILE = ".sleepycode-origin.json";
const VERSION = 1;
const OLD = ".old-";

/** A skill's name is a label, never a path. */
export function folderNameFor({ name }: SkillPackage): string {
  return (
    name
      .toLowerCase()
      .replace(/[^\p{L}\p{N}]+/gu, "-")
      .replace(/^-|-$/g, "")
      .slice(0, 64) || "skill"
  );
}

export function originIn(folder: string): Origin | undefined {
  try {
    const { version, ...origin } = JSON.parse(fs.readFileSync(join(folder, ORIGIN_FILE), "utf8")) as Origin & {
      version: number;
    };
    return version === VERSION && typeof origin.source === "string" ? origin : undefined;
  } catch {
    return undefined;
  }
}

/** Finishes, or undoes, a swap that a crash interrupted. */
export function recover(parent: string): void {
  for (const name of ifPresent(() => fs.readdirSync(parent))?.filter((each) => each.startsWith(OLD)) ?? []) {
    const place = join(parent, name.slice(OLD.length));
    if (fs.existsSync(place)) fs.rmSync(join(parent, name), { recursive: true, force: true });
    else fs.renameSync(join(parent, name), place);
  }
}

export function writeSkill(place: string, { files, source, folder, commit, hash }: SkillPackage): void {
  const parent = dirname(place);
  let staged: string | undefined;
  try {
    fs.mkdirSync(parent, { recursive: true });
    staged = fs.mkdtempSync(join(parent, ".new-"));
    fs.chmodSync(staged, 0o755);
    for (const { path, content, executable } of files) {
      fs.mkdirSync(dirname(join(staged, path)), { recursive: true });
      fs.writeFileSync(join(staged, path), content, { mode: executable ? 0o755 : 0o644, flag: "wx" });
    }
    fs.writeFileSync(
      join(staged, ORIGIN_FILE),
      `${JSON.stringify({ version: VERSION, source, folder, commit, hash }, null, 2)}\n`,
    );
    if (fs.existsSync(place)) fs.renameSync(place, join(parent, OLD + basename(place)));
    fs.renameSync(staged, place);
  } catch (cause) {
    if (staged) fs.rmSync(staged, { recursive: true, force: true });
    throw new SleepyError({
      code: "marketplace.unwritable",
      problem: `The skill could not be written: ${messageOf(cause)}.`,
      next: "Any version that was already installed is unchanged.",
      cause,
    });
  } finally {
    recover(parent);
  }
}
