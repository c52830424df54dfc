// The import graph needs no resolver: an import and the file that it names come to the same key.
import { posix } from "node:path";
import { termOf } from "./words.ts";

const FOLDER_MODULE = /\/(?:index|__init__|mod)$/;
const withoutEnding = (path: string): string => path.replace(/\.\w+$/, "");
const lastSteps = (path: string, count: number): string => path.split("/").slice(-count).join("/").toLowerCase();

export const providerTerm = (key: string): number => termOf(`provides ${key}`);
export const importerTerm = (key: string): number => termOf(`imports ${key}`);

/** The keys under which other files import this one. Go and C# import whole folders. */
export function keysOfFile(path: string): string[] {
  const module = /\.(?:go|cs)$/.test(path) ? posix.dirname(path) : withoutEnding(path).replace(FOLDER_MODULE, "");
  const steps = path.endsWith(".cs") ? module.replaceAll(".", "/") : module;
  return [...new Set([`/${module}`, lastSteps(steps, 2), lastSteps(steps, 1)])];
}

export function keysOfImport(name: string, importer: string): string[] {
  const beside = (path: string): string => `/${posix.join(posix.dirname(importer), path).replace(FOLDER_MODULE, "")}`;
  if (/^\.\.?\//.test(name)) return [beside(name.replace(/\.(?:[cm]?[jt]sx?|h\w*|rb|php|vue|svelte)$/, ""))];
  if (name.startsWith(".")) {
    const dotted = name.replace(/^\.+/, "");
    return [beside("../".repeat(name.length - dotted.length - 1) + dotted.replaceAll(".", "/"))];
  }
  if (name.includes("/") || /\.h\w*$/.test(name)) return [lastSteps(withoutEnding(name), 2)];
  const steps = name.split(/::|[.\\]/).filter((step) => /^\w+$/.test(step) && !/^(?:crate|self|super)$/.test(step));
  // In Rust the last step may be a module or an item of one.
  const paths = importer.endsWith(".rs") ? [steps, steps.slice(0, -1)] : [steps];
  return paths.filter(({ length }) => length).map((each) => lastSteps(each.join("/"), 2));
}
