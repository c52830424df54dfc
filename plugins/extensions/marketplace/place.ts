// Chooses the folder of a skill that is being installed, so that it replaces nothing but its own earlier version.
import { existsSync } from "node:fs";
import { join, posix } from "node:path";
import { unescape } from "node:querystring";
import { fold, SleepyError } from "#kernel/api";
import type { Origin } from "#kernel/contracts/marketplace";
import { folderNameFor, originIn } from "./installed.ts";

type Place = Pick<Origin, "source" | "folder">;

/** One repository, whichever of its folders or refs was linked. */
export const repositoryOf = ({ source }: Place): string => source.replace(/\/tree\/.*|#.*/, "");

/** The skill's folder in its repository. The rest of a ref with a slash counts too, which can only refuse more. */
const folderOf = ({ source, folder }: Place): string =>
  posix.join(unescape(/\/tree\/[^/]+\/(.*)/.exec(source)?.[1] ?? ""), folder);

/** The same for every way of naming one skill's folder. */
export const skillKey = (place: Place): string =>
  posix.join(repositoryOf(place).replaceAll("\\", "/"), folderOf(place)).toLowerCase();

export const takenError = (place: string, by: string, name: string): SleepyError =>
  new SleepyError({
    code: "marketplace.taken",
    problem: `${place} already contains ${by}.`,
    next: `To replace it, remove "${name}" first.`,
  });

/** `nameIn` gives the name of the skill in a folder. Names such as C++ and C# would have the same folder. */
export function placeFor(
  skill: Origin & { name: string },
  parent: string,
  nameIn: (place: string) => string | undefined,
): string {
  for (let count = 1; ; count++) {
    const place = join(parent, folderNameFor(skill) + (count > 1 ? `-${count}` : ""));
    if (!existsSync(place)) return place;
    const origin = originIn(place);
    if (origin && repositoryOf(origin) === repositoryOf(skill) && folderOf(origin) === folderOf(skill)) return place;
    const name = nameIn(place) ?? skill.name;
    if (fold(name) !== fold(skill.name)) continue;
    const from = origin ? `, from the folder ${folderOf(origin)} of ${repositoryOf(origin)}` : "";
    throw takenError(place, `another skill with the name "${name}"${from}`, name);
  }
}
