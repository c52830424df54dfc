import type { PluginContext } from "#kernel/api";
import { COMMAND_LIST } from "#kernel/contracts/commands";
import { HTTP } from "#kernel/contracts/http";
import { SECRETS } from "#kernel/contracts/secrets";
import { TOOLS } from "#kernel/contracts/tools";
import { SEARCH_ENGINES } from "#kernel/contracts/web-search";
import { ENGINES } from "./engines.ts";
import { storeKey } from "./store-key.ts";
import { webSearch } from "./web-search.ts";

export function activate(context: PluginContext): void {
  for (const [name, engine] of Object.entries(ENGINES)) context.bind(SEARCH_ENGINES, name, engine);
  context.bind(TOOLS, "web_search", webSearch(context.get(HTTP), context.get(SECRETS)));
  context.bind(COMMAND_LIST, "search-key", (input) => storeKey(context.get(SECRETS), input));
}
