// What each tool does to the active tab. Text returned goes to the model, under the page's title and address.
import type { Locator } from "playwright-core";
import { messageOf } from "#kernel/api";
import type { ToolInputs, ToolResult } from "#kernel/contracts/tools";
import type { Tab } from "./tab.ts";

type Name = Exclude<Extract<keyof ToolInputs, `browser_${string}`>, "browser_navigate" | "browser_tabs">;
export type Outcome = Partial<ToolResult> | undefined;

export interface Action<Input> {
  title(input: Input): string;
  /** `input` can submit a form or run code; `load` asks for a page again; without either it only reads. */
  does?: "input" | "load";
  act(tab: Tab, input: Input): Promise<Outcome>;
}

/** Providers refuse taller images. */
const MAX_SHOT_HEIGHT = 7000;
const MAX_WAIT_SECONDS = 100;
/** Code with `return` or `await` at its top does not compile, so none of it has run. */
const NEEDS_FUNCTION = /Illegal return|return not in function|await is only valid/;

function locate(tab: Tab, { selector = "html", frame }: { selector?: string; frame?: string | number }): Locator {
  return tab.frame(frame).locator(selector);
}

function loading(title: string, go: "goBack" | "goForward" | "reload"): Action<unknown> {
  return {
    title: () => title,
    does: "load",
    async act(tab) {
      await tab.page[go]();
      return { text: await tab.snapshot() };
    },
  };
}

export const ACTIONS: { [Each in Name]: Action<ToolInputs[Each]> } = {
  browser_back: loading("Go back", "goBack"),
  browser_forward: loading("Go forward", "goForward"),
  browser_reload: loading("Reload the page", "reload"),
  browser_snapshot: {
    title: () => "Read the page",
    act: async (tab, { selector, frame }) => ({ text: await tab.snapshot(selector, frame) }),
  },
  browser_click: {
    title: ({ selector }) => `Click ${selector}`,
    does: "input",
    async act(tab, input) {
      const target = locate(tab, input);
      await target.scrollIntoViewIfNeeded();
      const box = await target.boundingBox();
      if (box) tab.click = { x: box.x + box.width / 2, y: box.y + box.height / 2 };
      tab.answer = input.dialog;
      await target.click().finally(() => (tab.answer = undefined));
      return undefined;
    },
  },
  browser_type: {
    title: ({ selector, text }) => `Type ${JSON.stringify(text)} in ${selector}`,
    does: "input",
    async act(tab, input) {
      const target = locate(tab, input);
      if (await target.evaluate((element) => element.tagName === "SELECT")) await target.selectOption(input.text);
      else await target.fill(input.text);
      if (input.submit) await target.press("Enter");
      return undefined;
    },
  },
  browser_press: {
    title: ({ key }) => `Press ${key}`,
    does: "input",
    async act(tab, input) {
      await (input.selector || input.frame !== undefined ? locate(tab, input) : tab.page.keyboard).press(input.key);
      return undefined;
    },
  },
  browser_wait: {
    title: ({ selector, state = "visible" }) => (selector ? `Wait until ${selector} is ${state}` : "Wait for the page"),
    async act(tab, input) {
      const timeout = Math.max(1, Math.min(input.timeout ?? 10, MAX_WAIT_SECONDS) * 1000);
      if (input.selector) await locate(tab, input).first().waitFor({ state: input.state, timeout });
      else await tab.frame(input.frame).waitForLoadState("networkidle", { timeout });
      return undefined;
    },
  },
  browser_scroll: {
    title: ({ selector }) => (selector ? `Scroll to ${selector}` : "Scroll the page"),
    async act(tab, input) {
      const frame = tab.frame(input.frame);
      const by = { left: input.x ?? 0, top: input.y ?? (input.x ? 0 : 600), behavior: "instant" as const };
      if (input.selector) await locate(tab, input).first().scrollIntoViewIfNeeded();
      else await frame.evaluate((options) => window.scrollBy(options), by);
      return {
        text: await frame.evaluate(
          () => `Scrolled to ${Math.round(scrollY)} of ${document.documentElement.scrollHeight} pixels.`,
        ),
      };
    },
  },
  browser_screenshot: {
    title: () => "Take a screenshot",
    async act(tab, input) {
      const { fullPage, selector, frame } = input;
      const clip = fullPage
        ? { x: 0, y: 0, width: tab.page.viewportSize()?.width ?? 0, height: MAX_SHOT_HEIGHT }
        : undefined;
      const format = { type: "jpeg" as const, quality: 80 };
      const bytes = await (selector || frame !== undefined
        ? locate(tab, input).screenshot(format)
        : tab.page.screenshot({ ...format, fullPage, clip }));
      return { images: [{ mediaType: "image/jpeg", base64: bytes.toString("base64") }] };
    },
  },
  browser_evaluate: {
    title: ({ expression }) => `Evaluate ${expression}`,
    does: "input",
    async act(tab, { expression, frame }) {
      // Models write a function as often as an expression.
      const target = tab.frame(frame);
      const handle = await target.evaluateHandle(expression).catch((error: unknown) => {
        if (!NEEDS_FUNCTION.test(messageOf(error))) throw error;
        const isOneExpression = !/\breturn\b|[;\n]\s*\S/.test(expression.trim());
        const body = isOneExpression ? `return ${expression.trim()}` : expression;
        return target.evaluateHandle(`(async () => {${body}\n})()`);
      });
      const value: unknown = await handle.evaluate((given: unknown) =>
        typeof given === "function" ? (given as () => unknown)() : given,
      );
      await handle.dispose();
      return { text: JSON.stringify(value) ?? "undefined" };
    },
  },
};
