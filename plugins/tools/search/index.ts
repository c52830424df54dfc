import type { PluginContext } from "#kernel/api";
import { FILE_LIST } from "#kernel/contracts/files";
import { TOOLS } from "#kernel/contracts/tools";
import { RipgrepFileList } from "./file-list.ts";
import { SearchFiles } from "./search-files.ts";
import { SearchText } from "./search-text.ts";

export function activate(context: PluginContext): void {
  context.provide(FILE_LIST, context.create(RipgrepFileList));
  context.bind(TOOLS, "search_files", context.create(SearchFiles));
  context.bind(TOOLS, "search_text", context.create(SearchText));
}
