// What a plugin may use of the kernel, beside the types and tokens in contracts/.
// oxlint-disable-next-line import/no-unassigned-import -- tsyringe needs the polyfill first
import "reflect-metadata/lite";

export { inject, injectable } from "tsyringe";
export { actionSentence, actionsOf, chatLine, commandText, surfacesOf, TRUST_ACTION } from "./util/actions.ts";
export { AGENT_VARIABLE, refuseAgentCommand } from "./util/agent-command.ts";
export { blocksOf } from "./util/blocks.ts";
export { qualifiedName, renamedLines } from "./util/bundle-names.ts";
export { matchesAny, partsOf } from "./util/call-parts.ts";
export { columns } from "./util/columns.ts";
export { commandParts } from "./util/command-parts.ts";
export { conform } from "./util/conform.ts";
export type { PluginContext } from "./contracts/kernel.ts";
export { loadAll, loadWorking, outputFilterOf } from "./util/contributions.ts";
export * from "./util/documents.ts";
export { isTooDeep, MAX_NESTING } from "./util/nesting.ts";
export { codeOf, formatProblem, ifPresent, invalidValues, messageOf, recordOf, SleepyError } from "./util/errors.ts";
export { findCommand } from "./util/find-command.ts";
export { holds } from "./util/folders.ts";
export { contentHash, folderKey } from "./util/hash.ts";
export { Listeners } from "./util/listeners.ts";
export { didYouMean, fold, globSpellings, matchesHost, matchesWildcard, nearest } from "./util/names.ts";
export { withArguments } from "./util/placeholders.ts";
export { foldersOf, pluginVariables, withPluginFolders, writtenPrompt } from "./util/plugin-folders.ts";
export { isJsonObject, isRecord } from "./util/records.ts";
export { approvalFor, effectText, escaped, offersOf, requestText, spelledOut } from "./util/request-text.ts";
export { recoverFolders, replaceFolder } from "./util/replace-folder.ts";
export { fromParts } from "./util/result-parts.ts";
export { exactRequestId, isAnswerTo, requestId } from "./contracts/request-id.ts";
export { holdsPolicy, stricterOf } from "./util/stricter.ts";
export { brokenPackage, fileOfScript, packageCommands, scriptName, scriptsOf } from "./util/scripts.ts";
export { replaceFile, saveFile } from "./util/save-file.ts";
export { asUtf8, inEncodingOf } from "./util/utf16.ts";
export { Queue } from "./util/queue.ts";
