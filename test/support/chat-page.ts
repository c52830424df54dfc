// The chat's built page in Chromium, without VS Code. The test sends the extension's messages, and reads the page's.
//
//   const open = useChatPage();   // one browser for the whole file
//   test("…", async () => {
//     const chat = await open({ events: [{ type: "user", text: "Hi" }], answers: { suggest: () => [] } });
//     await chat.page.locator("#composer").fill("Hello");
//     await chat.page.keyboard.press("Enter");
//     await expect.poll(() => chat.posted("intent")).toHaveLength(1);
//   });
import { join } from "node:path";
import { chromium } from "playwright-core";
import { afterAll, onTestFinished } from "vitest";
import { pathOf } from "./program-paths.ts";
import { needs } from "./programs.ts";
import { REPO } from "./project.ts";

const ASSETS = join(REPO, "generated/assets/webview");
const HTML = `<!doctype html><html lang="en"><meta charset="utf-8"><link rel="stylesheet" href="ui-vscode.css">
<body><script type="module" src="ui-vscode.js"></script></body></html>`;
const IDLE = { running: false, queue: [], plan: [], resumable: false, agent: "build", approvalMode: "ask" };

/** `answers` has a function for each query that should get a value. `events` are numbered here. */
async function openChatPage(browser, { events = [], state = {}, draft = { text: "" }, answers = {}, width = 300 }) {
  const page = await browser.newPage({ viewport: { width, height: 700 } });
  onTestFinished(() => page.close());
  const messages = [];
  const send = (message) => page.evaluate((data) => dispatchEvent(new MessageEvent("message", { data })), message);
  // Every request is answered here, so none reaches the network.
  await page.route("**/*", (route) => {
    const { pathname } = new URL(route.request().url());
    return route.fulfill(
      pathname === "/" ? { contentType: "text/html", body: HTML } : { path: join(ASSETS, pathname) },
    );
  });
  await page.exposeFunction("toExtension", async (message) => {
    messages.push(message);
    if (message.type === "query")
      await send({ type: "answer", id: message.id, value: await answers[message.name]?.(message.input) });
  });
  await page.addInitScript(`window.pageHost = {
    postMessage: (message) => void toExtension(JSON.parse(JSON.stringify(message))).catch(() => {}),
    setState() {},
  }`);
  await page.goto("http://127.0.0.1/");
  const setState = (change) => send({ type: "state", state: { ...IDLE, ...change } });
  const numbered = events.map((event, index) => ({ seq: index + 1, at: index, ...event }));
  await send({ type: "thread", id: "thread", events: numbered, more: false, draft });
  await setState(state);
  await page.locator("#composer").waitFor();
  return { page, send, setState, posted: (type) => messages.filter((message) => message.type === type) };
}

export function useChatPage() {
  let launched;
  afterAll(async () => (await launched)?.close());
  return async (options = {}) => {
    needs("chromium");
    launched ??= chromium.launch({ executablePath: pathOf("chromium") });
    return openChatPage(await launched, options);
  };
}
