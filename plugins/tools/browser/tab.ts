import type { Frame, Page } from "playwright-core";
import { SleepyError } from "#kernel/api";
import type { PreviewFrame } from "#kernel/contracts/browser";

const MAX_KEPT = 50;
const MAX_LINE = 600;
const SHOT_MS = 5000;

function keep(lines: string[], line: string): void {
  if (lines.push(line.slice(0, MAX_LINE)) > MAX_KEPT) lines.shift();
}

/** One page, with what it has logged and failed to load since it was last loaded. */
export class Tab {
  click?: PreviewFrame["click"];
  /** The text to accept the next dialogs with. */
  answer?: string;
  hasCrashed = false;
  private messages: string[] = [];
  private failures: string[] = [];
  private notices: string[] = [];

  constructor(readonly page: Page) {
    const log = (line: string, isNotice: boolean): void => {
      keep(this.messages, line);
      if (isNotice) this.tell(`Console ${line}`);
    };
    page.on("console", (message) => {
      const { url, lineNumber } = message.location();
      // The request is listed by itself, with its address.
      if (!message.text().startsWith("Failed to load resource"))
        log(
          `${message.type()}: ${message.text()}${url ? ` (${url}:${lineNumber + 1})` : ""}`,
          message.type() === "error",
        );
    });
    page.on("pageerror", (error) => log(`uncaught: ${error.stack || error.message}`, true));
    page.on("request", (request) => {
      if (request.isNavigationRequest() && request.frame() === page.mainFrame())
        [this.messages, this.failures, this.click] = [[], [], undefined];
    });
    page.on("requestfailed", (request) =>
      keep(this.failures, `${request.method()} ${request.url()} ${request.failure()?.errorText}`),
    );
    page.on("response", (response) => {
      if (response.status() >= 400 && !response.url().endsWith("/favicon.ico"))
        keep(this.failures, `${response.request().method()} ${response.url()} ${response.status()}`);
    });
    page.on("dialog", (dialog) => {
      const accepts = this.answer !== undefined || dialog.type() === "beforeunload";
      this.tell(`A dialog (${dialog.type()}) was ${accepts ? "accepted" : "dismissed"}: ${dialog.message()}`);
      (accepts ? dialog.accept(this.answer) : dialog.dismiss()).catch(() => undefined);
    });
    page.on("crash", () => (this.hasCrashed = true));
  }

  tell(line: string): void {
    keep(this.notices, line);
  }

  /** What happened since the last action's result. */
  takeNotices(): string[] {
    return this.notices.splice(0);
  }

  frame(wanted: string | number | undefined): Frame {
    const frames = this.page.frames();
    if (wanted === undefined) return this.page.mainFrame();
    const found = /^\d+$/.test(String(wanted))
      ? frames[Number(wanted)]
      : frames.slice(1).find((each) => each.url().includes(String(wanted)));
    if (found) return found;
    throw new SleepyError({
      code: "browser.no-frame",
      problem: `There is no frame ${wanted}.`,
      next: `The frames are:\n${this.frames().join("\n")}`,
    });
  }

  async snapshot(selector = "html", frame?: string | number): Promise<string> {
    const tree = await this.frame(frame).locator(selector).first().ariaSnapshot();
    const section = (title: string, lines: string[]): string =>
      `${title}:${lines.length ? `\n${lines.join("\n")}` : " none"}`;
    this.notices = this.notices.filter((line) => !line.startsWith("Console "));
    return [
      section("Console", this.messages),
      section("Failed requests", this.failures),
      ...(this.page.frames().length > 1 ? [section("Frames", this.frames())] : []),
      section("Page", tree ? [tree.replace(/^- document:?\n?/, "")] : []),
    ].join("\n");
  }

  async previewFrame(): Promise<PreviewFrame> {
    const { page, click } = this;
    // Hiding the caret would change the page under the agent.
    const bytes = await page.screenshot({ type: "jpeg", quality: 70, caret: "initial", timeout: SHOT_MS });
    const { width = 0, height = 0 } = page.viewportSize() ?? {};
    return {
      image: { mediaType: "image/jpeg", base64: bytes.toString("base64") },
      url: page.url(),
      title: await page.title(),
      width,
      height,
      click,
    };
  }

  private frames(): string[] {
    return this.page.frames().map((frame, index) => `${index} ${frame.url()}`);
  }
}
