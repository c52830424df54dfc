// `sleepycode web` for a temporary project, and a phone-sized Chromium that opens it.
//
//   const openPhone = usePhone();   // one browser for the whole file
//   test("…", async () => {
//     const web = await startWeb(project, { model });
//     const phone = await openPhone(web.address);   // pairs it
//     await phone.page.getByRole("link", { name: /Fix the cart/ }).tap();   // or phone.page.goto(aLinkWithoutToken)
//     await phone.button("Accept").tap();
//     await phone.say("Use tabs", "Steer now");
//     await phone.check("thread");   // axe and sizes, and pictures in .cache/phone
//   });
import { once } from "node:events";
import { connect, createServer, type Socket } from "node:net";
import { join } from "node:path";
import { chromium } from "playwright-core";
import { afterAll, expect, onTestFinished } from "vitest";
import { accessibilityViolations } from "./pages.ts";
import { pathOf } from "./program-paths.ts";
import { needs } from "./programs.ts";
import { REPO } from "./project.ts";

export const PATIENCE = { timeout: Number(process.env.E2E_PATIENCE ?? 60_000) };

/** `options` are those of `project.start`, and `args`. The workers that the server starts get its model. */
export async function startWeb(project, { args = [], port = 0, ...options } = {}) {
  const { child, output, done } = project.start(["web", "--port", String(port), ...args], options);
  const address = await new Promise<string>((resolve, reject) => {
    child.stdout.on("data", () => output.stdout.includes("\n") && resolve(output.stdout.split("\n")[0]));
    void done.then(({ stderr }) => reject(new Error(`The server did not start: ${stderr}`)));
  });
  const url = new URL(address);
  const token = url.searchParams.get("token");
  /** With a `body`, it is a POST. Returns `{ status, json }`. */
  const api = async (path, body?) => {
    const response = await fetch(new URL(`api/${path}`, url), {
      headers: { authorization: `Bearer ${token}` },
      ...(body && { method: "POST", body: JSON.stringify(body) }),
    });
    return { status: response.status, json: await response.json() };
  };
  const stop = (signal = "SIGTERM") => (child.kill(signal), done);
  return { address, origin: url.origin, port: Number(url.port), token, api, child, output, stop };
}

/** A tunnel to a port on loopback that can fail as a mobile network does. */
export async function startTunnel(port) {
  const sockets = new Set<Socket>();
  const state = { isDown: false, dropsAnswers: false };
  const server = createServer((client) => {
    if (state.isDown) return void client.destroy();
    const target = connect(port, "127.0.0.1");
    for (const socket of [client, target]) {
      sockets.add(socket.setNoDelay());
      socket.on("error", () => {}).on("close", () => (sockets.delete(socket), client.end(), target.destroy()));
    }
    client.pipe(target);
    target.on("data", (bytes) => state.dropsAnswers || client.write(bytes));
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  const cut = () => {
    state.isDown = true;
    for (const socket of sockets) socket.destroy();
  };
  onTestFinished(() => (cut(), void server.close()));
  return {
    origin: `http://127.0.0.1:${server.address().port}`,
    cut,
    /** Requests still arrive, and nothing comes back. */
    dropAnswers: () => void (state.dropsAnswers = true),
    restore: () => void Object.assign(state, { isDown: false, dropsAnswers: false }),
  };
}

/** With PICTURES set, it also saves the page as .cache/phone/NAME-light.png and NAME-dark.png. */
async function check(page, name) {
  for (const colorScheme of ["dark", "light"]) {
    await page.emulateMedia({ colorScheme });
    if (process.env.PICTURES) await page.screenshot({ path: join(REPO, `.cache/phone/${name}-${colorScheme}.png`) });
    expect(await accessibilityViolations(page), `${name}, ${colorScheme}`).toEqual([]);
  }
  const misfits = await page.locator("button, input, textarea, summary, a:not(.markdown a)").evaluateAll((all) =>
    all.flatMap((control) => {
      const { width, height, right } = control.getBoundingClientRect();
      return width && (Math.min(width, height) < 43.5 || right > innerWidth) ? control.outerHTML.slice(0, 100) : [];
    }),
  );
  expect(misfits, `${name}: too small for a finger, or off the screen`).toEqual([]);
}

export const PHONE = { viewport: { width: 360, height: 740 }, deviceScaleFactor: 2, isMobile: true, hasTouch: true };

export function usePhone() {
  let launched;
  afterAll(async () => (await launched)?.close());
  /** Each call is another device. `options` are those of a Playwright context. */
  return async (address, options = {}) => {
    needs("chromium");
    launched ??= chromium.launch({ executablePath: pathOf("chromium") });
    const context = await (await launched).newContext({ ...PHONE, ...options });
    context.setDefaultTimeout(PATIENCE.timeout);
    const page = await context.newPage();
    const errors = [];
    page.on("pageerror", (error) => errors.push(error.stack));
    page.on("console", (line) => line.text().includes("Content Security Policy") && errors.push(line.text()));
    onTestFinished(async ({ task }) => {
      if (task.result?.state === "fail") await page.screenshot({ path: join(REPO, ".cache/phone/failed.png") });
      await context.close();
      expect(errors).toEqual([]);
    });
    await page.goto(address);
    const button = (name) => page.getByRole("button", { name, exact: true });
    return {
      page,
      button,
      /** Waits for this text. */
      sees: (text) => page.getByText(text).first().waitFor(),
      /** `how` is "Send", or during a run "Queue" or "Steer now". */
      say: async (text, how = "Send") => {
        await page.locator("#composer").fill(text);
        await button(how).tap();
      },
      check: (name) => check(page, name),
    };
  };
}
