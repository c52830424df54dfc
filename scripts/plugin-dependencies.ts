// Finds the services and settings that a built-in plugin's source uses.
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expand, filesUnder } from "../kernel/util/patterns.ts";
import { type BuiltIns, ROOT } from "./built-ins.ts";

export const DEPENDENCY_KEYS = ["requires", "uses", "optional", "readsSettings"] as const;
export type Dependencies = Record<(typeof DEPENDENCY_KEYS)[number], string[]>;

/** Every plugin gets these without asking. */
const KERNEL_SERVICES = ["host", "scope", "settings", "workspace"];

const capturesOf = (text: string, pattern: RegExp): string[] =>
  [...text.matchAll(pattern)].map(([, name = ""]) => name);

/** The name of each service, by the constant that holds its token. */
export function serviceNames(): Map<string, string> {
  const text = expand(ROOT, "kernel/contracts/*.ts")
    .map((path) => readFileSync(path, "utf8"))
    .join("\n");
  const tokens = [...text.matchAll(/^export const (\w+): Token<[^;]*?=\s+"([\w-]+)";/gm)];
  return new Map(tokens.map(([, constant = "", name = ""]) => [constant, name]));
}

export function sourceOf(folder: string): string {
  const files = filesUnder(join(ROOT, folder)).filter((path) => /\.tsx?$/.test(path));
  return files.map((path) => readFileSync(path, "utf8")).join("\n");
}

/** A service counts once, under the first key that fits. A plugin's own services and settings do not count. */
export function dependenciesIn(
  source: string,
  manifest: BuiltIns["manifests"][number],
  services: Map<string, string>,
  settings: string[],
): Dependencies {
  const counted = new Set([...KERNEL_SERVICES, ...(manifest.provides ?? [])]);
  const servicesAt = (pattern: RegExp): string[] =>
    capturesOf(source, pattern)
      .flatMap((constant) => services.get(constant) ?? [])
      .filter((name) => !counted.has(name) && counted.add(name))
      .sort();
  // A Markdown file's front matter has a `get` too, and some of the same keys.
  const read = capturesOf(source, /(?<!\bfile)\.(?:get|origin)\("(\w+)"\)/g);
  return {
    requires: servicesAt(/@inject\(([A-Z_]+)\)/g),
    uses: servicesAt(/\.get\(([A-Z_]+)\)/g),
    optional: servicesAt(/\.find\(([A-Z_]+)\)/g),
    readsSettings: settings.filter((key) => read.includes(key) && !manifest.settings?.[key]).sort(),
  };
}
