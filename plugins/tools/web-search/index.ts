import type { PluginContext } from "#kernel/api";
import { COMMAND_LIST } from "#kernel/contracts/commands";
import { TOOLS } from "#kernel/contracts/tools";
import { SEARCH_ENGINES } from "#kernel/contracts/web-search";
import { ENGINES } from "./engines.ts";
import { SearchKeyCommand } from "./search-key-command.ts";
import { WebSearch } from "./web-search.ts";

export function activate(context: PluginContext): void {
  for (const [name, engine] of Object.entries(ENGINES)) context.bind(SEARCH_ENGINES, name, engine);
  context.bind(TOOLS, "web_search", context.create(WebSearch));
  const searchKey = context.create(SearchKeyCommand);
  context.bind(COMMAND_LIST, "search-key", (input) => searchKey.run(input));
}
