import { once } from "node:events";
import { stripVTControlCharacters } from "node:util";
import { messageOf, SleepyError } from "#kernel/api";
import type { Host, Workspace } from "#kernel/contracts/kernel";
import type { Run } from "#kernel/contracts/runs";
import type { Effect, Plan, ToolInputs, ToolResult } from "#kernel/contracts/tools";
import { type Action, ACTIONS, type Outcome } from "./actions.ts";
import { UrlPolicy } from "./url-policy.ts";
import { launch } from "./launch.ts";
import type { Preview } from "./preview.ts";
import type { Tab } from "./tab.ts";
import { Tabs } from "./tabs.ts";

const RESPONSE_MS = 1500;

export class BrowserTools {
  private readonly urlPolicy: UrlPolicy;
  private opening?: Promise<Tabs>;

  constructor(
    private readonly host: Host,
    private readonly workspace: Workspace,
    private readonly preview: Preview,
  ) {
    this.urlPolicy = new UrlPolicy(workspace);
  }

  async prepare(name: string, input: never, run: Run): Promise<Plan> {
    if (!run.settings.get("browserTesting"))
      throw new SleepyError({
        code: "browser.off",
        problem: "The browser is turned off by the browserTesting setting.",
      });
    if (name === "browser_navigate") return this.planOpening((input as ToolInputs["browser_navigate"]).url, false);
    if (name === "browser_tabs") return this.planTabs(input);
    const action: Action<never> = ACTIONS[name as keyof typeof ACTIONS];
    const tab = (await this.opening)?.active;
    if (!tab)
      throw new SleepyError({
        code: "browser.no-page",
        problem: "No page is open.",
        next: "Open one with browser_navigate.",
      });
    const title = action.title(input);
    const effects: Effect[] = action.does
      ? [{ kind: "other", description: `${title}, on ${tab.page.url()}`, risk: action.does === "load" ? "R1" : "R3" }]
      : [];
    return { title, effects, execute: ({ signal }) => this.on(tab, signal, () => action.act(tab, input)) };
  }

  async close(): Promise<void> {
    const { opening } = this;
    this.opening = undefined;
    await (await opening?.catch(() => undefined))?.browser.close();
  }

  private async planOpening(typed: string, inNewTab: boolean): Promise<Plan> {
    const { url, ...judged } = await this.urlPolicy.plan(typed);
    return {
      title: `Open ${url.href}`,
      ...judged,
      execute: async ({ signal }) => {
        this.urlPolicy.approve(url);
        const tabs = await this.tabs();
        const tab = (!inNewTab && tabs.active) || (await tabs.add());
        return this.on(tab, signal, async () => {
          await tab.page.goto(url.href);
          return { text: await tab.snapshot() };
        });
      },
    };
  }

  private planTabs({
    action = "list",
    tab: wanted,
    url = "about:blank",
  }: ToolInputs["browser_tabs"]): Plan | Promise<Plan> {
    if (action === "open") return this.planOpening(url, true);
    return {
      title:
        `${{ list: "List the tabs", switch: "Switch to the tab", close: "Close the tab" }[action]} ${wanted ?? ""}`.trim(),
      effects: [],
      execute: async () => {
        const tabs = await this.opening;
        if (!tabs) return { text: "No tab is open." };
        if (action === "switch") await tabs.switchTo(await tabs.find(wanted));
        if (action === "close") await (await tabs.find(wanted)).page.close();
        const text = await tabs.describe();
        if (tabs.active) this.preview.take();
        else await this.close();
        return { text };
      },
    };
  }

  private tabs(): Promise<Tabs> {
    if (this.opening) return this.opening;
    const forget = (): void => {
      if (this.opening && this.opening !== opening) return;
      this.opening = undefined;
      this.preview.show(undefined);
    };
    const opening = launch(this.host, this.workspace.settings.get("browserPath")).then(async (browser) => {
      browser.on("disconnected", forget);
      const tabs = await Tabs.open(browser, this.urlPolicy).catch(async (error: unknown) => {
        await browser.close();
        throw error;
      });
      this.preview.show(async () => tabs.active?.previewFrame());
      return tabs;
    });
    opening.catch(forget);
    return (this.opening = opening);
  }

  /** Runs an action so that a frozen or crashed page is closed afterwards. */
  private async on(tab: Tab, signal: AbortSignal, act: () => Promise<Outcome>): Promise<ToolResult> {
    const { page } = tab;
    const whole = async (): Promise<ToolResult> => {
      const outcome = await act();
      // Playwright shows the URL policy no redirects, so where they led is judged now.
      const refusal = (
        await Promise.all(page.frames().map((frame) => this.urlPolicy.refusal(frame.url() || "about:blank")))
      ).find(Boolean);
      if (refusal) {
        await page.goto("about:blank");
        return { text: `The browser left the page, because ${refusal}.`, failed: true };
      }
      const lines = [`${await page.title().catch(() => "")} ${page.url()}`.trim(), ...tab.takeNotices(), outcome?.text];
      return { ...outcome, text: lines.filter(Boolean).join("\n") };
    };
    try {
      signal.throwIfAborted();
      return await Promise.race([whole(), once(signal, "abort").then(() => Promise.reject(signal.reason as Error))]);
    } catch (error) {
      const isAlive =
        !tab.hasCrashed &&
        (await Promise.race([
          page.evaluate("1").then(
            () => true,
            () => !page.isClosed(),
          ),
          once(AbortSignal.timeout(RESPONSE_MS), "abort").then(() => false),
        ]));
      if (!isAlive) await page.close().catch(() => undefined);
      const cause = stripVTControlCharacters(messageOf(error)).split("\n").slice(0, 8).join("\n").trim();
      const ending = isAlive
        ? []
        : ["The tab had crashed or was not responding, so it was closed. Open the page again."];
      return { text: [cause, ...tab.takeNotices(), ...ending].join("\n"), failed: true };
    } finally {
      this.preview.take();
    }
  }
}
