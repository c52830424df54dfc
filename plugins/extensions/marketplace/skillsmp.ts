import { SleepyError } from "#kernel/api";
import type { Listing, Marketplace, SearchRequest } from "#kernel/contracts/marketplace";
import { downloadJson, type Service } from "./download.ts";

type Page = Awaited<ReturnType<Marketplace["search"]>>;

interface Reply {
  data?: {
    skills?: {
      name?: string;
      author?: string;
      description?: string;
      githubUrl?: string;
      skillUrl?: string;
      stars?: number;
      updatedAt?: number | string;
    }[];
    pagination?: { page?: number; hasNext?: boolean };
  };
}

/** Anonymous callers get 50 searches a day. */
const KEEP_MS = 30 * 60_000;

export class SkillsMp {
  private readonly replies = new Map<string, { at: number; reply: Reply }>();

  async search(request: SearchRequest, base: string, service: Service): Promise<Page> {
    const { skills = [], pagination } = (await this.ask(request, base, service)).data ?? {};
    const items = skills.flatMap(
      ({ name = "", author = "", description = "", githubUrl, stars = 0, updatedAt }): Listing[] =>
        githubUrl
          ? [{ name, author, description, source: githubUrl, stars, updatedAt: Number(updatedAt) * 1000 || undefined }]
          : [],
    );
    return { items, page: pagination?.page ?? request.page ?? 1, hasNext: pagination?.hasNext ?? false };
  }

  /** SkillsMP has no way to ask for one skill, so its page is looked for by the words in its address. */
  async gitHubLinkOf(url: string, base: string, service: Service): Promise<string> {
    const id = url.split("/").at(-1) ?? "";
    const words = id.replace(/-skill-md$/, "").split("-");
    for (const query of new Set([2, 1, 3].map((count) => words.slice(-count).join(" ")))) {
      const skills = (await this.ask({ query }, base, service, 50)).data?.skills ?? [];
      const link = skills.find(({ skillUrl }) => skillUrl?.replace(/\/$/, "").endsWith(`/${id}`))?.githubUrl;
      if (link) return link;
    }
    throw new SleepyError({
      code: "marketplace.not-found",
      problem: `A search of SkillsMP did not find ${url}.`,
      next: "Use the GitHub link on that page.",
    });
  }

  private async ask(
    { query = "", sort, page = 1 }: SearchRequest,
    base: string,
    service: Service,
    limit = 20,
  ): Promise<Reply> {
    // It refuses an empty query and *, and has no list of its own.
    const q = query.replaceAll("*", " ").trim() || "skill";
    const parameters = new URLSearchParams({
      q,
      page: String(page),
      limit: String(limit),
      sortBy: sort === "recent" ? "recent" : "stars",
    });
    const url = `${base.replace(/\/$/, "")}/api/v1/skills/search?${parameters.toString()}`;
    const kept = this.replies.get(url);
    if (kept && Date.now() - kept.at < KEEP_MS) return kept.reply;
    const reply = await downloadJson<Reply>(url, service);
    this.replies.set(url, { at: Date.now(), reply });
    return reply;
  }
}
