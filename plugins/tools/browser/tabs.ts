import type { Browser, BrowserContext, Route } from "playwright-core";
import { SleepyError } from "#kernel/api";
import type { UrlPolicy } from "./url-policy.ts";
import { Tab } from "./tab.ts";

const MAX_TABS = 20;
const ACTION_MS = 10_000;
const NAVIGATION_MS = 30_000;

/** One browser with a profile that lives only in memory. */
export class Tabs {
  private all: Tab[] = [];
  private chosen?: Tab;

  private constructor(
    readonly browser: Browser,
    private readonly context: BrowserContext,
    private readonly urlPolicy: UrlPolicy,
  ) {}

  static async open(browser: Browser, urlPolicy: UrlPolicy): Promise<Tabs> {
    // A service worker's requests would pass the URL policy unseen.
    const context = await browser.newContext({
      viewport: { width: 1280, height: 800 },
      acceptDownloads: false,
      serviceWorkers: "block",
    });
    const tabs = new Tabs(browser, context, urlPolicy);
    context.setDefaultTimeout(ACTION_MS);
    context.setDefaultNavigationTimeout(NAVIGATION_MS);
    context.on("page", (page) => {
      if (tabs.all.length === MAX_TABS) return void page.close().catch(() => undefined);
      tabs.active?.tell(`Tab ${tabs.all.length} opened.`);
      const tab = new Tab(page);
      tabs.all.push(tab);
      page.on("close", () => (tabs.all = tabs.all.filter((each) => each !== tab)));
    });
    // The page may have gone while its request was judged.
    await context.route("**", (route) => tabs.judge(route).catch(() => undefined));
    // Routing sockets replaces the page's WebSocket, so it is done only where there is a list to enforce.
    if (urlPolicy.hasDenylist)
      await context.routeWebSocket(
        (url) => urlPolicy.denies(url),
        (socket) => {
          tabs.active?.tell(`A socket was blocked: ${new URL(socket.url()).hostname} is listed in hostDenylist.`);
          socket.close().catch(() => undefined);
        },
      );
    return tabs;
  }

  get active(): Tab | undefined {
    return this.chosen && this.all.includes(this.chosen) ? this.chosen : this.all.at(-1);
  }

  async add(): Promise<Tab> {
    if (this.all.length === MAX_TABS)
      throw new SleepyError({
        code: "browser.tabs",
        problem: `${MAX_TABS} tabs are open, which is the limit.`,
        next: "Close a tab first.",
      });
    const earlier = this.active;
    const page = await this.context.newPage();
    earlier?.takeNotices();
    return (this.chosen = this.all.find((tab) => tab.page === page) ?? new Tab(page));
  }

  async find(wanted: string | number | undefined): Promise<Tab> {
    const text = String(wanted).toLowerCase();
    const index = /^\d+$/.test(text)
      ? Number(text)
      : (await this.labels()).findIndex((label) => label.toLowerCase().includes(text));
    const tab = wanted === undefined ? this.active : this.all[index];
    if (tab) return tab;
    throw new SleepyError({
      code: "browser.no-tab",
      problem: `There is no tab ${wanted ?? "open"}.`,
      next: await this.describe(),
    });
  }

  async switchTo(tab: Tab): Promise<void> {
    this.chosen = tab;
    await tab.page.bringToFront();
  }

  async describe(): Promise<string> {
    const labels = await this.labels();
    return (
      labels
        .map((label, index) => `${index} ${label}${this.all[index] === this.active ? " (active)" : ""}`)
        .join("\n") || "No tab is open."
    );
  }

  private labels(): Promise<string[]> {
    return Promise.all(this.all.map(async ({ page }) => `${await page.title().catch(() => "")} ${page.url()}`.trim()));
  }

  private async judge(route: Route): Promise<void> {
    const refusal = await this.urlPolicy.refusal(route.request().url());
    if (!refusal) return route.continue();
    this.active?.tell(`A request was blocked: ${refusal}.`);
    return route.abort("blockedbyclient");
  }
}
