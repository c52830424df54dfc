// The marketplace is asked only when the user asks, because it allows few searches a day.
import { env, Uri, window } from "vscode";
import { messageOf } from "#kernel/api";
import type { EditorUi } from "#kernel/contracts/editor";
import type { EditorKit, Row, Rows } from "#kernel/contracts/editor-kit";
import type { Workspace } from "#kernel/contracts/kernel";
import { type Listing, MARKETPLACE, type SearchRequest } from "#kernel/contracts/marketplace";
import { SKILLS } from "#kernel/contracts/skills";
import type { Packages } from "./packages.ts";

const SEARCH_MS = 30_000;
const repositoryOf = (source = ""): string => source.replace(/\/tree\/.*/, "");

export class Shop {
  private request: SearchRequest = { sort: "popular" };
  private found?: { items: Listing[]; hasNext: boolean; failure?: string };

  constructor(
    private readonly ui: EditorUi,
    private readonly kit: EditorKit,
    private readonly packages: Packages,
  ) {}

  get query(): string | undefined {
    return this.request.query;
  }

  async search(change: SearchRequest): Promise<void> {
    const request = (this.request = { ...this.request, page: 1, ...change });
    const earlier = request.page > 1 ? (this.found?.items ?? []) : [];
    await this.kit.reveal("marketplace");
    const market = await (await this.ui.workspace()).get(MARKETPLACE);
    const found = await window.withProgress({ location: { viewId: "sleepycode.marketplace" } }, () =>
      market.search(request, AbortSignal.timeout(SEARCH_MS)).then(
        ({ items, hasNext }) => ({ items: [...earlier, ...items], hasNext }),
        (error: unknown) => ({ items: earlier, hasNext: false, failure: messageOf(error) }),
      ),
    );
    if (request === this.request) this.found = found;
  }

  async rows(workspace: Workspace): Promise<Rows> {
    const { query, sort, page = 1 } = this.request;
    const action = (label: string, icon: string, to: number): Row => ({
      label,
      icon,
      open: () => this.search({ page: to }),
    });
    if (!this.found) return { rows: [action("Show popular skills", "star", 1)] };
    const { items, hasNext, failure } = this.found;
    const [market, skills] = [await workspace.get(MARKETPLACE), await (await workspace.get(SKILLS)).list()];
    const isInstalled = (listing: Listing): boolean =>
      skills.items.some(
        ({ name, path }) =>
          name === listing.name && repositoryOf(market.originOf(path)?.source) === repositoryOf(listing.source),
      );
    const rows = items.map((listing) => this.rowOf(listing, isInstalled(listing)));
    if (failure) return { rows: [...rows, action("Try again", "refresh", page)], message: failure };
    const order = sort === "recent" ? "newest first" : "most stars first";
    return {
      rows: hasNext ? [...rows, action("Show more", "ellipsis", page + 1)] : rows,
      message: `${rows.length ? "SkillsMP" : "Nothing found"}${query ? ` for "${query}"` : ""}${rows.length ? `, ${order}` : ""}.`,
    };
  }

  private rowOf({ name, description, author, source, stars, updatedAt }: Listing, isInstalled: boolean): Row {
    const changed = updatedAt && `Changed ${new Date(updatedAt).toLocaleDateString()}`;
    return {
      id: source,
      label: name,
      description: [isInstalled && "installed", `★ ${stars.toLocaleString()}`, author, description]
        .filter(Boolean)
        .join(" · "),
      tooltip: [description, changed, source].filter(Boolean).join("\n"),
      icon: isInstalled ? "check" : "mortar-board",
      open: () => this.packages.preview(source),
      verbs: {
        install: !isInstalled && (() => this.packages.install(source)),
        source: source.startsWith("https://github.com/") && (() => env.openExternal(Uri.parse(source))),
      },
    };
  }
}
