import type { PluginContext } from "#kernel/api";
import { TOOLS } from "#kernel/contracts/tools";
import { SearchFiles } from "./search-files.ts";
import { SearchText } from "./search-text.ts";

export function activate(context: PluginContext): void {
  context.bind(TOOLS, "search_files", context.create(SearchFiles));
  context.bind(TOOLS, "search_text", context.create(SearchText));
}
