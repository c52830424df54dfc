import type { PluginContext } from "#kernel/api";
import { PAGE_LIST } from "#kernel/contracts/pages";
import * as acts from "./acts.ts";
import * as reads from "./reads.ts";

export type MarketplacePage = { reads: typeof reads; acts: typeof acts };

export function activate(context: PluginContext): void {
  context.bind(PAGE_LIST, "marketplace", { reads: { ...reads }, acts: { ...acts } });
}
