// The files in which a change may have caused errors.
import { existsSync, readFileSync, statSync } from "node:fs";
import { extname, join } from "node:path";
import { type Uri, workspace as editor } from "vscode";
import { asUtf8, ifPresent } from "#kernel/api";
import { dependentsOf } from "#kernel/contracts/dependents";
import { FILE_LIST } from "#kernel/contracts/files";
import { hasTab } from "./checked-files.ts";
import { languageExtensions } from "./documents.ts";
import type { Project } from "./project.ts";

const MAX_FILES = 50;
const MAX_BYTES = 4 * 1024 * 1024;
export const SCRIPT = /\.[cm]?[jt]sx?$/i;
/** No language server reports errors in one of these because another has changed. */
const DATA = /\.(?:md|txt|jsonc?|ya?ml|html|css|svg)$/i;

/** The earlier text of each changed file, by its path. It is undefined for a file that is new. */
export type Originals = Map<string, string | undefined>;

export const textOf = (content: Buffer): string => new TextDecoder().decode(asUtf8(content));

export function textOnDisk(path: string): string | undefined {
  const stats = ifPresent(() => statSync(path));
  return stats?.isFile() && stats.size <= MAX_BYTES ? ifPresent(() => textOf(readFileSync(path))) : undefined;
}

const languageOf = (path: string): string => (SCRIPT.test(path) ? ".ts" : extname(path).toLowerCase());

async function importersOf(originals: Originals, project: Project, signal: AbortSignal): Promise<string[]> {
  const code = new Map([...originals].filter(([path]) => extname(path) && !DATA.test(path)));
  const languages = new Set([...code.keys()].map(languageOf));
  if (!languages.size) return [];
  const files = await (await project.run.scope.get(FILE_LIST)).under(project.root, signal);
  const sources = files.filter((path) => languages.has(languageOf(path))).map((path) => join(project.root, path));
  return dependentsOf(code, sources, textOnDisk);
}

/** The changed files, then those that import them. A file in which the user has unsaved changes is their own business. */
export async function affectedFiles(
  originals: Originals,
  project: Project,
  signal: AbortSignal,
): Promise<{ addresses: Uri[]; gaps: string[] }> {
  const paths = [...originals.keys(), ...(await importersOf(originals, project, signal))];
  const addresses: Uri[] = [];
  for (const [index, path] of paths.entries()) {
    if (addresses.length === MAX_FILES)
      return {
        addresses,
        gaps: [`The editor checked only ${index} of the ${paths.length} files that the changes may affect.`],
      };
    const address = project.addressOf(project.paths.classify(path));
    if (!existsSync(path) || !project.nameOf(address)) continue;
    // VS Code refuses to open binary and very large files.
    const document = await editor.openTextDocument(address).then(undefined, () => undefined);
    if (!document || (document.isDirty && !originals.has(path))) continue;
    if (hasTab(address) || languageExtensions(document).length) addresses.push(address);
  }
  return { addresses, gaps: [] };
}
