import type { SearchRequest } from "#kernel/contracts/marketplace";
import {
  type InstalledItem,
  type ItemName,
  MARKETPLACE_BROWSER,
  type MarketplaceBrowser,
  type Offer,
  type SourceContents,
} from "#kernel/contracts/marketplace-browser";
import { MCP, type McpStatus } from "#kernel/contracts/mcp";
import { type PageProblem, pageProblems, type PageRead } from "#kernel/contracts/pages";

type Result<Name extends keyof MarketplaceBrowser> = Awaited<ReturnType<MarketplaceBrowser[Name]>>;

export interface Installed {
  items: InstalledItem[];
  servers: Pick<McpStatus, "name" | "state">[];
  problems: PageProblem[];
}

export type Marketplaces = Omit<Result<"marketplaces">, "problems"> & { problems: PageProblem[] };

const browserOf = ({ workspace }: PageRead): Promise<MarketplaceBrowser> => workspace.get(MARKETPLACE_BROWSER);

export async function installed(_: undefined, call: PageRead): Promise<Installed> {
  const { items, problems } = await (await browserOf(call)).installed();
  const servers = (await (await call.workspace.find(MCP))?.list())?.items ?? [];
  return {
    items,
    servers: servers.map(({ name, state }) => ({ name, state })),
    problems: pageProblems(problems, call.client),
  };
}

export async function marketplaces(_: undefined, call: PageRead): Promise<Marketplaces> {
  const { problems, ...found } = await (await browserOf(call)).marketplaces();
  return { ...found, problems: pageProblems(problems, call.client) };
}

export async function meaning(text: string, call: PageRead): Promise<Result<"meaningOf">> {
  return (await browserOf(call)).meaningOf(text);
}

export async function details(item: ItemName, call: PageRead): Promise<Result<"detailsOf">> {
  return (await browserOf(call)).detailsOf(item);
}

export async function file(
  { of, path }: { of: { id: string } | ItemName; path: string },
  call: PageRead,
): Promise<Result<"readFile">> {
  return (await browserOf(call)).readFile(of, path);
}

// The reads below use the network, so the webview calls each of them once and never refreshes it.

export async function search(request: SearchRequest, call: PageRead): Promise<Result<"search">> {
  return (await browserOf(call)).search(request, call.signal);
}

export async function lookIn(
  { text, isSubmitted }: { text: string; isSubmitted: boolean },
  call: PageRead,
): Promise<SourceContents | undefined> {
  const browser = await browserOf(call);
  const meant = browser.meaningOf(text);
  return meant === "github" || (meant === "other" && isSubmitted) ? browser.lookIn(text, call.signal) : undefined;
}

export async function preview(
  offer: Pick<Offer, "kind" | "source" | "folder">,
  call: PageRead,
): Promise<Result<"preview">> {
  return (await browserOf(call)).preview(offer, call.signal);
}
