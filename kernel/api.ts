// What a plugin may use of the kernel, beside the types and tokens in contracts/.
// oxlint-disable-next-line import/no-unassigned-import -- tsyringe needs the polyfill first
import "reflect-metadata/lite";

export { inject, injectable } from "tsyringe";
export { columns } from "./columns.ts";
export type { PluginContext } from "./contracts/kernel.ts";
export { loadAll, loadWorking } from "./contributions.ts";
export { type Document, DocumentError, parseJsonc, parseYaml, prepareYaml, readText, refuseDeep } from "./documents.ts";
export { isTooDeep, MAX_NESTING } from "./nesting.ts";
export { codeOf, formatProblem, ifPresent, messageOf, recordOf, SleepyError } from "./errors.ts";
export { holds } from "./folders.ts";
export { contentHash } from "./hash.ts";
export { Listeners } from "./listeners.ts";
export { didYouMean, fold, matchesHost, matchesWildcard, nearest } from "./names.ts";
export { isJsonObject, isRecord } from "./records.ts";
export { effectText, escaped, requestText, spelledOut } from "./request-text.ts";
export { holdsPolicy, stricterOf } from "./stricter.ts";
export { brokenPackage, fileOfScript, packageCommands, scriptName, scriptsOf } from "./scripts.ts";
export { replaceFile, saveFile } from "./state-files.ts";
export { folderKey } from "./trust.ts";
