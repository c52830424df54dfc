// The packaged extension in a real VS Code (code-server), driven from Chromium. Linux only.
//
//   const editor = useEditor({ files: { "a.js": "" } });   // one launch for the whole file
//   test("…", async () => {
//     editor.model.add(say("Hello"));
//     await editor.ask("Hi");
//     await editor.chat.getByText("Hello").waitFor();
//   });
//
// Programs come from $CODE_SERVER and $CHROMIUM, else from .cache/code-server and PATH.
import { execFile, spawn } from "node:child_process";
import { once } from "node:events";
import fs from "node:fs";
import { dirname, join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { promisify } from "node:util";
import { chromium } from "playwright-core";
import { afterAll, afterEach, beforeAll, beforeEach } from "vitest";
import { endWorkers } from "./live-runs.ts";
import { startModelServer } from "./model-server.ts";
import { accessibilityViolations } from "./pages.ts";
import { missingPrograms, pathOf } from "./program-paths.ts";
import { needs } from "./programs.ts";
import { REPO, tempFolder, tempProject, writeFiles } from "./project.ts";

const TIMEOUT = Number(process.env.E2E_PATIENCE ?? 60_000);
const OUTPUT = join(REPO, ".cache/e2e");
const run = promisify(execFile);
const QUIET_SETTINGS = {
  "chat.disableAIFeatures": true, // The built-in chat otherwise owns the secondary sidebar.
  "extensions.autoCheckUpdates": false,
  "extensions.autoUpdate": false,
  "extensions.ignoreRecommendations": true,
  "files.autoSave": "off", // The web's default would hide bugs with unsaved buffers.
  "git.openRepositoryInParentFolders": "never",
  "json.schemaDownload.enable": false,
  "npm.fetchOnlinePackageInfo": false,
  "remote.autoForwardPorts": false,
  "telemetry.telemetryLevel": "off",
  "terminal.integrated.gpuAcceleration": "off", // Keeps terminal text in the DOM.
  "typescript.disableAutomaticTypeAcquisition": true,
  "workbench.enableExperiments": false,
  // A row that moves under the resting mouse would open its tooltip over the next row to be clicked.
  "workbench.hover.delay": 3_600_000,
  "workbench.startupEditor": "none",
  "workbench.tips.enabled": false,
};

/** The picker's label for each kind of theme that a webview reports. */
export const THEMES = {
  light: "Light Modern",
  dark: "Dark Modern",
  "high-contrast": "Dark High Contrast",
  "high-contrast-light": "Light High Contrast",
};

/** Polls until `probe` gives something truthy. A throw counts as "not yet". */
export async function until(what, probe, timeout = TIMEOUT) {
  let cause;
  for (const deadline = Date.now() + timeout; Date.now() < deadline; await sleep(100)) {
    try {
      const value = await probe();
      if (value) return value;
    } catch (error) {
      cause = error;
    }
  }
  throw new Error(`Timed out waiting for ${what}`, { cause });
}

const PROGRAMS = ["code-server", "chromium"];

/** conda's launcher takes the first `node` on PATH and splits arguments at spaces, so its own Node is run instead. */
function codeServerCommand() {
  const bin = dirname(fs.realpathSync(pathOf("code-server")));
  return [join(bin, "node"), join(bin, "../share/code-server/out/node/entry.js")];
}

/** Packs dist, unless that was done since it was built. */
export async function packagedExtension() {
  const vsix = join(OUTPUT, "sleepycode.vsix");
  if (fs.existsSync(vsix) && fs.statSync(vsix).mtimeMs > fs.statSync(join(REPO, "dist/extension.cjs")).mtimeMs)
    return vsix;
  fs.mkdirSync(OUTPUT, { recursive: true });
  // Another test file may be installing the extension at this moment.
  const draft = join(OUTPUT, `${process.pid}.vsix`);
  await run(process.execPath, ["--import", "tsx", "scripts/package-extension.ts", draft], { cwd: REPO });
  fs.renameSync(draft, vsix);
  return vsix;
}

/** Packs an extension from test/fixtures. The .vsix is removed after the file's tests. */
export async function packagedFixture(name) {
  const packagePath = join(tempFolder(afterAll), `${name}.vsix`);
  const { createVSIX } = await import("@vscode/vsce");
  const cwd = join(REPO, "test/fixtures", name);
  await createVSIX({ cwd, packagePath, dependencies: false, allowMissingRepository: true, skipLicense: true });
  return packagePath;
}

export class Editor {
  /** The project of project.ts, whose CLI shares the editor's home. */
  project;
  /** The scripted model. */
  model;
  /** Playwright's page of the workbench. */
  page;
  /** The frame of the sidebar's chat, once `openChat` has run. */
  chat;
  #url;
  #undos = [];

  /**
   * `files` and `home` are as for tempProject, and `settings` are the user's in VS Code. With `connected: false`
   * the extension is not told of the model. `trustPrompt` leaves Workspace Trust on. `extensions` are the paths of other .vsix files.
   * `serverArgs` go to code-server.
   */
  async start({
    files = {},
    home = {},
    git = true,
    settings = {},
    env = {},
    extensions = [],
    serverArgs = [],
    connected = true,
    trustPrompt = false,
    viewport = { width: 1280, height: 800 },
    scale = 1,
  }) {
    needs(...PROGRAMS);
    const onEnd = (undo) => this.#undos.unshift(undo);
    this.project = tempProject(files, { home, git, onEnd });
    endWorkers(this.project, onEnd);
    this.model = await startModelServer();
    onEnd(() => this.model.close());

    const profile = join(this.project.userFolder, "code");
    writeFiles(profile, { "config.yaml": "auth: none\n", "User/settings.json": { ...QUIET_SETTINGS, ...settings } });
    const [node, ...args] = codeServerCommand();
    args.push("--config", join(profile, "config.yaml"), "--user-data-dir", profile);
    args.push("--extensions-dir", join(profile, "extensions"));
    const serverEnv = this.project.env({ model: connected && this.model, env: { EXTENSIONS_GALLERY: "{}", ...env } });
    const installs = [await packagedExtension(), ...extensions].flatMap((vsix) => ["--install-extension", vsix]);
    await run(node, [...args, ...installs], { env: serverEnv });

    args.push(
      "--bind-addr",
      "127.0.0.1:0",
      "--disable-telemetry",
      "--disable-update-check",
      "--disable-proxy",
      // A page that reloads may be gone before it has said so. Its extension host would then hold its threads for minutes.
      "--reconnection-grace-time",
      "15",
      ...serverArgs,
    );
    if (!trustPrompt) args.push("--disable-workspace-trust");
    const server = spawn(node, args, { env: serverEnv, detached: true, stdio: ["ignore", "pipe", "pipe"] });
    const exited = once(server, "exit");
    onEnd(async () => {
      // The whole group, with the extension host and language servers.
      process.kill(-Number(server.pid), "SIGKILL");
      await exited;
    });
    let output = "";
    for (const stream of [server.stdout, server.stderr]) stream.on("data", (text) => (output += text));
    this.#url = await until("code-server to listen", () => /listening on (http:\/\/[\d.:]+)/.exec(output)?.[1]);

    const browser = await chromium.launch({
      executablePath: pathOf("chromium"),
    });
    onEnd(() => browser.close());
    this.page = await browser.newPage({
      viewport,
      deviceScaleFactor: scale,
      permissions: ["clipboard-read", "clipboard-write"],
    });
    this.page.setDefaultTimeout(TIMEOUT);
    await this.visit(`folder=${encodeURIComponent(this.project.root)}`);
  }

  async stop() {
    for (const undo of this.#undos.splice(0)) await undo();
  }

  /** Loads the workbench with `folder=PATH`, `workspace=FILE`, or `ew=true` for an empty window. */
  async visit(query) {
    await this.page.goto(`${this.#url}/?${query}`, { timeout: 120_000 });
    await this.#ready();
  }

  /** Frames found earlier are dead afterwards. */
  async reload() {
    await Promise.all([this.page.waitForEvent("load"), this.command("Developer: Reload Window")]);
    await this.#ready();
  }

  /** Leaves the workbench as a closed window does. The browser's profile, which has VS Code's secrets and state, stays. */
  async closeWindow() {
    await this.page.goto("about:blank");
  }

  /** Opens the project again, and returns its chat. */
  async reopenWindow() {
    await this.visit(`folder=${encodeURIComponent(this.project.root)}`);
    return this.openChat();
  }

  /** Runs the palette's entry with exactly this title, trying again until it is registered. */
  async command(title) {
    await this.#quickOpen(`>${title}`, title);
  }

  async openFile(name, text = ".editor-instance .view-lines") {
    await this.#quickOpen(name, name);
    await this.page.locator(`.tab.active[data-resource-name="${name}"]`).waitFor();
    await this.page.locator(text).first().click();
  }

  /** A row of the sidebar's view with this title. A thread that runs is in both Runs and Threads. */
  row(view, name) {
    return this.page.getByRole("tree", { name: view }).getByRole("treeitem", { name });
  }

  /** Chooses from the open quick pick. */
  async pick(label) {
    await this.#pickerRow(label).click();
  }

  /** Chooses from the picker that is open in the chat. */
  async pickInChat(label) {
    await this.chat.getByRole("option").getByText(label, { exact: true }).click();
  }

  /** Answers the open input box whose prompt matches. */
  async answer(prompt, text) {
    await this.page.locator(".quick-input-message").getByText(prompt).waitFor();
    await this.page.locator(".quick-input-box input").fill(text);
    await this.page.keyboard.press("Enter");
  }

  async confirm(button) {
    await this.page.locator(".monaco-dialog-box").getByRole("button", { name: button }).click();
  }

  /** The inner frame of the webview whose document holds `selector`. */
  webview(selector) {
    return until(`a webview with ${selector}`, async () => {
      for (const frame of this.page.frames()) {
        if (!frame.parentFrame()?.url().includes("/webview/browser/pre/")) continue;
        const isActive = (await (await frame.frameElement()).getAttribute("id")) === "active-frame";
        if (isActive && (await frame.locator(selector).count())) return frame;
      }
    });
  }

  async openChat() {
    await this.command("SleepyCode: Open Chat");
    return (this.chat = await this.webview("#composer"));
  }

  async newChat() {
    // The old thread may show the welcome page too, and would take a message typed too soon.
    const earlier = await this.chat.locator("#composer[data-thread]").getAttribute("data-thread");
    await this.command("SleepyCode: New Chat");
    await this.chat.locator(`#composer:not([data-thread="${earlier}"])`).waitFor();
    await this.chat.locator(".welcome").waitFor();
  }

  /** Sends a message from the composer. */
  async ask(text, chat = this.chat) {
    await chat.locator("#composer").fill(text);
    await chat.locator("#composer").press("Enter");
  }

  /** Waits until the extension knows what was typed in an editor. The chat's messages take the same way, in order. */
  async caughtUp() {
    await this.chat.evaluate(`new Promise((answered) => {
      addEventListener("message", ({ data }) => data.type === "answer" && data.id === -1 && answered());
      pageHost.postMessage({ type: "query", id: -1, name: "actions", input: [] });
    })`);
  }

  /** `kind` is a key of THEMES. */
  async setTheme(kind, frame = this.chat) {
    await this.command("Preferences: Color Theme");
    await this.page.getByPlaceholder(/Select Color Theme/).fill(THEMES[kind]);
    await this.pick(THEMES[kind]);
    await frame.locator(`body[data-vscode-theme-kind="vscode-${kind}"]`).waitFor();
  }

  /** Drags the secondary sidebar's edge. */
  async setSidebarWidth(width) {
    const { mouse } = this.page;
    const box = await this.page.locator(".part.auxiliarybar").boundingBox();
    await mouse.move(box.x, 400);
    await mouse.down();
    await mouse.move(box.x + box.width - width, 400, { steps: 4 });
    await mouse.up();
  }

  /** What axe finds wrong in a webview, as lines. */
  accessibilityViolations(frame = this.chat) {
    return accessibilityViolations(frame);
  }

  /** Saves .cache/e2e/NAME.png, of the window or of a part of it. */
  async screenshot(name, selector?) {
    const target = selector ? this.page.locator(selector) : this.page;
    await target.screenshot({ path: join(OUTPUT, `${name}.png`), animations: "disabled" });
  }

  #ready() {
    const started = () => performance.getEntriesByName("code/didStartWorkbench").length > 0;
    return this.page.waitForFunction(started, null, { timeout: 120_000 });
  }

  #pickerRow(label) {
    return this.page.locator(".quick-input-list .label-name").getByText(label, { exact: true }).first();
  }

  #quickOpen(text, label) {
    const input = this.page.locator(".quick-input-box input");
    const briefly = { timeout: 3000 };
    return until(`"${label}" to be listed`, async () => {
      if (!(await input.isVisible())) await this.page.keyboard.press("F1");
      await input.fill(">", briefly);
      await input.fill(text, briefly);
      await this.#pickerRow(label).waitFor(briefly);
      await this.#clickWhileOpen(this.#pickerRow(label), input);
      return true;
    });
  }

  /** A web page that takes the focus as it loads closes the picker. This then fails at once, so that it is opened again. */
  async #clickWhileOpen(row, input) {
    const giveUp = new AbortController();
    await this.page.evaluate(
      'window.wasPressed = false; addEventListener("mousedown", () => (wasPressed = true), { capture: true, once: true })',
    );
    // The click closes it too, and must not be repeated.
    input
      .waitFor({ state: "hidden", timeout: 15_000, signal: giveUp.signal })
      .then(async () => (await this.page.evaluate("window.wasPressed")) === false && giveUp.abort())
      .catch(() => undefined);
    await row.click({ timeout: 15_000, signal: giveUp.signal }).finally(() => giveUp.abort());
  }
}

/** One editor for all the tests of a file. A test that fails leaves a screenshot in .cache/e2e. */
export function useEditor(options = {}) {
  const editor = new Editor();
  beforeAll(() => (missingPrograms(PROGRAMS).length ? undefined : editor.start(options)));
  beforeEach(() => needs(...PROGRAMS));
  afterEach(async ({ task }) => {
    if (task.result?.state !== "fail" || !editor.page) return;
    await editor.screenshot(`failed-${task.name.replace(/\W+/g, "-").slice(0, 40)}`);
    // A dialog that stays open would fail every later test, and hide the cause.
    for (const text of await editor.page.locator(".monaco-dialog-box").allInnerTexts()) {
      console.error(`A dialog was open: ${text}`);
      await editor.page.keyboard.press("Escape");
    }
  });
  afterAll(() => editor.stop());
  return editor;
}

/** Gives the project a finished thread of this many messages, "Question 1" to "Answer N", and then `more` events. */
export async function storeThread(project, messages, more = []) {
  const { workspace } = await project.open();
  const thread = (await workspace.get("threads")).create();
  const log = await thread.lock();
  for (let turn = 1; turn <= messages / 2; turn++) {
    const text = `Answer ${turn}\n\nIt has **bold** words, a path such as \`src/a.ts:1\`, and code:\n\n\`\`\`js\nconst turn = ${turn};\n\`\`\``;
    log.append({ type: "user", text: `Question ${turn}` });
    log.append({ type: "run-start", agent: "build", model: "scripted", approvalMode: "ask" });
    log.append({ type: "assistant", text, calls: [], finish: "stop", model: "scripted" });
    log.append({ type: "run-end", status: "done" });
  }
  for (const event of more) log.append(event);
  log.release();
  return { id: thread.id, threads: await workspace.get("threads") };
}
