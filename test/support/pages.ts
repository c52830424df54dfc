// A built page in Chromium, without VS Code, connected to the built product in this process.
//
//   const open = usePages();   // one browser for the whole file
//   test("…", async () => {
//     const { page, asked, check } = await open(tempProject(), "agents/new");
//     await page.getByRole("button", { name: "Create agent" }).click();
//     await check("agents-new");   // axe, and pictures in .cache/pages
//   });
import { createRequire } from "node:module";
import { join } from "node:path";
import { chromium } from "playwright-core";
import { afterAll, expect, onTestFinished } from "vitest";
import { pathOf } from "./program-paths.ts";
import { needs } from "./programs.ts";
import { REPO } from "./project.ts";

const ASSETS = join(REPO, "dist/webview");
const RECORDED = [
  "openPage",
  "openFile",
  "openUrl",
  "showChanges",
  "closeChanges",
  "showThread",
  "compose",
  "runAction",
];
const htmlOf = (plugin) => `<!doctype html><html lang="en"><meta charset="utf-8"><title>SleepyCode</title>
<link rel="stylesheet" href="${plugin}.css"><body><script type="module" src="${plugin}.js"></script></body></html>`;

/** What axe finds wrong in a page or frame, as lines. */
export async function accessibilityViolations(frame) {
  if (!(await frame.evaluate("'axe' in window")))
    await frame.evaluate(createRequire(import.meta.url)("axe-core").source);
  const { violations } = await frame.evaluate(
    "axe.run(document, { iframes: false, preload: false, resultTypes: ['violations'] })",
  );
  return violations.flatMap(({ id, nodes }) =>
    nodes.map((node) => `${id}: ${node.html.slice(0, 80)} ${node.failureSummary.split("\n")[1]}`),
  );
}

/** Shows a page of an open product in a Playwright page. `client` replaces parts of the front end. */
export async function showPage(page, { host, workspace }, address, client = {}) {
  const [name, ...route] = address.split("/");
  const calls = [];
  const listeners = new Set<() => void>();
  const send = (data) => page.evaluate((text) => postMessage(JSON.parse(text)), JSON.stringify(data)).catch(() => {});
  const connection = (await host.get("pages")).connect(name, {
    ...Object.fromEntries(RECORDED.map((method) => [method, async (...args) => void calls.push({ method, args })])),
    post: (message) => void send(message),
    visible: true,
    kept: {},
    workspace: async () => workspace,
    session: async () => undefined,
    shownSessions: () => [],
    shownActions: (...sources) =>
      sources.flatMap(({ actions = [] }) =>
        actions.map((action) => ({ ...action, line: action.command.join(" "), runnable: true })),
      ),
    onChange: (listener) => (listeners.add(listener), () => listeners.delete(listener)),
    refresh: () => listeners.forEach((listener) => listener()),
    ...client,
  });
  // Every request is answered here, so none reaches the network.
  await page.route("**/*", (request) => {
    const { pathname } = new URL(request.request().url());
    return request.fulfill(
      pathname === "/" ? { contentType: "text/html", body: htmlOf(`page-${name}`) } : { path: join(ASSETS, pathname) },
    );
  });
  await page.exposeFunction("toProduct", (message) => connection.receive(message));
  await page.addInitScript(`window.pageHost = {
    postMessage: (message) => void toProduct(JSON.parse(JSON.stringify(message))).catch(() => {}),
    getState: () => JSON.parse(sessionStorage.state ?? "{}"),
    setState: (state) => (sessionStorage.state = JSON.stringify(state)),
  }`);
  connection.navigate(route);
  await page.goto("http://127.0.0.1/");
  await page.locator("main > *").first().waitFor();
  /** The arguments of each call that the page made to one of the front end's methods. */
  const asked = (method) => calls.filter((call) => call.method === method).map(({ args }) => args);
  return { connection, asked };
}

/** With PICTURES set, `check` also saves the page as .cache/pages/NAME.png, and dark and narrow as NAME-narrow.png. */
async function check(page, name) {
  expect(await accessibilityViolations(page), name).toEqual([]);
  if (!process.env.PICTURES) return;
  const save = (ending) => page.screenshot({ path: join(REPO, `.cache/pages/${name}${ending}.png`), fullPage: true });
  const size = page.viewportSize();
  await save("");
  await page.emulateMedia({ colorScheme: "dark" });
  await page.setViewportSize({ ...size, width: 420 });
  await save("-narrow");
  await page.emulateMedia({ colorScheme: "light" });
  await page.setViewportSize(size);
}

export function usePages() {
  let launched;
  afterAll(async () => (await launched)?.close());
  /** `options` are those of `project.open`, and `client`. */
  return async (project, address, options = {}) => {
    needs("chromium");
    launched ??= chromium.launch({ executablePath: pathOf("chromium") });
    const product = await project.open(options);
    const page = await (await launched).newPage({ viewport: { width: 1200, height: 800 } });
    page.setDefaultTimeout(Number(process.env.E2E_PATIENCE ?? 60_000));
    const errors = [];
    page.on("pageerror", (error) => errors.push(error.stack));
    const shown = await showPage(page, product, address, options.client);
    onTestFinished(async ({ task }) => {
      if (task.result?.state === "fail") await page.screenshot({ path: join(REPO, ".cache/pages/failed.png") });
      shown.connection.dispose();
      await page.close();
      expect(errors).toEqual([]);
    });
    return {
      ...product,
      ...shown,
      page,
      button: (name) => page.getByRole("button", { name, exact: typeof name === "string" }),
      check: (name) => check(page, name),
    };
  };
}
