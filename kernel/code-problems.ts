// Finds the file and line of a mistake in a plugin's code. A launch does not load this.
import { execFile } from "node:child_process";
import { realpathSync } from "node:fs";
import { dirname, join, sep } from "node:path";
import { fileURLToPath } from "node:url";
import type { Problem } from "./contracts/problems.ts";
import type { Plugin } from "./discovery.ts";
import type { ManifestFile } from "./manifests.ts";
import { codeOf, ifPresent, messageOf } from "./util/errors.ts";

const CHECK_MS = 30_000;
/** Node prints the line that has the error, and in a bundled library that is the whole file. */
const MAX_OUTPUT_BYTES = 64 * 1024 * 1024;
const PRINTED_ERROR = /^(.+):(\d+)\r?\n(?:.*\r?\n)*?\r?\n(Syntax)?Error: (.*)/;
const STACK_PLACE = /^\s*(?:at (?:async )?(?:.*? \()?)?(.+?):(\d+)(?::\d+\)?)?$/gm;

/** Node names a file with its links resolved, and the user knows it by the plugin's folder. */
function inFolder(file: string, folder: string): string | undefined {
  const real = (ifPresent(() => realpathSync(folder)) ?? folder) + sep;
  return file.startsWith(real) ? join(folder, file.slice(real.length)) : undefined;
}

/** The first syntax error or missing import in the main module and the files that it loads. None of them runs. */
export async function syntaxProblemOf(
  { path, manifest }: ManifestFile,
  productRoot: string,
): Promise<Problem | undefined> {
  const folder = dirname(path);
  const main =
    /\.[cm]?js$/.test(manifest?.main ?? "") && ifPresent(() => realpathSync(join(folder, manifest?.main ?? "")));
  if (!main) return undefined;
  const args = ["--experimental-vm-modules", "--no-warnings", join(productRoot, "check-syntax.cjs"), main];
  const options = {
    env: { ELECTRON_RUN_AS_NODE: "1", LD_LIBRARY_PATH: process.env.LD_LIBRARY_PATH },
    windowsHide: true,
  };
  const printed = await new Promise<string>((resolve) =>
    execFile(process.execPath, args, { ...options, timeout: CHECK_MS, maxBuffer: MAX_OUTPUT_BYTES }, (_, __, stderr) =>
      resolve(stderr),
    ),
  );
  const [, file, line, isSyntax, cause = ""] = PRINTED_ERROR.exec(printed) ?? [];
  if (!file || file.startsWith("node:")) return undefined;
  const message = isSyntax ? `The code has a syntax error: ${cause}.` : cause;
  return { path: inFolder(file, folder) ?? file, line: Number(line), message, severity: "error" };
}

/** Why a plugin's activation failed, at the place in its own files that caused it, where that can be found. */
export async function failureOf(plugin: Plugin, error: unknown, productRoot: string): Promise<Problem> {
  const failure: Problem = { path: plugin.path, message: messageOf(error), severity: "error" };
  if (plugin.source === "built-in" || !(error instanceof Error)) return failure;
  const isFromLoading = error.name === "SyntaxError" || codeOf(error) === "ERR_MODULE_NOT_FOUND";
  const found = isFromLoading && (await syntaxProblemOf(plugin, productRoot));
  if (found) return found;
  for (const [, place = "", line] of (error.stack ?? "").matchAll(STACK_PLACE)) {
    const path = inFolder(place.startsWith("file:///") ? fileURLToPath(place) : place, dirname(plugin.path));
    if (path && !path.includes(`${sep}node_modules${sep}`)) return { ...failure, path, line: Number(line) };
  }
  return failure;
}
