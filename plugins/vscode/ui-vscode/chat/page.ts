import { randomUUID } from "node:crypto";
import { Uri, type Webview } from "vscode";
import { appendJoined, type ToPage } from "#kernel/contracts/chat";
import type { LiveEvent, ThreadEvent } from "#kernel/contracts/events";

const BATCH_MS = 30;
/** After this long, the user may have gone on to type somewhere else. */
const GESTURE_MS = 1000;

export function loadPage(webview: Webview, assets: Uri, plugin: string): void {
  const nonce = randomUUID();
  const address = (name: string): string => webview.asWebviewUri(Uri.joinPath(assets, name)).toString();
  const policy = `default-src 'none'; script-src 'nonce-${nonce}'; style-src ${webview.cspSource}; font-src ${webview.cspSource}; img-src data:; base-uri 'none'; form-action 'none'`;
  webview.options = { enableScripts: true, enableForms: false, localResourceRoots: [assets] };
  webview.html = `<!doctype html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="${policy}">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>SleepyCode</title>
<link rel="stylesheet" href="${address(`${plugin}.css`)}">
</head>
<body><script nonce="${nonce}">window.pageHost = acquireVsCodeApi();</script><script type="module" nonce="${nonce}" src="${address(`${plugin}.js`)}"></script></body>
</html>`;
}

/** A sidebar view or an editor tab. */
export interface Frame {
  readonly webview: Webview;
  readonly visible: boolean;
}

/** The connection to a chat's web page, which VS Code may destroy and make again at any time. */
export class Page {
  frame: Frame | undefined;
  focused = false;
  private listening = false;
  /** Messages that wait for the page to load, because no snapshot includes them. */
  private held: ToPage[] = [];
  private batch: (ThreadEvent | LiveEvent)[] = [];

  constructor(
    private readonly bringForward: (preserveFocus: boolean) => unknown,
    /**
     * `key` names the sidebar or the tab across reloads. `thread` is where a new chat in this page starts. `shows` is
     * called for each thread that the page shows.
     */
    readonly place: {
      key: string;
      isTab?: boolean;
      thread(): string | undefined;
      shows(id: string | undefined, name: string): unknown;
    },
  ) {}

  get visible(): boolean {
    return this.frame?.visible ?? false;
  }

  get isListening(): boolean {
    return this.listening;
  }

  detach(): void {
    [this.frame, this.listening, this.focused] = [undefined, false, false];
  }

  /** `askedAt` is when the user asked for what the page now shows. What comes late leaves the keyboard where it is. */
  async reveal(askedAt = Date.now()): Promise<void> {
    const isLate = !this.focused && Date.now() - askedAt > GESTURE_MS;
    await this.bringForward(isLate);
    if (!isLate) this.deliver({ type: "focus" });
  }

  /** Restarts the page. The snapshot includes any events that were still batched. */
  reset(snapshot: ToPage[]): void {
    this.batch = [];
    this.listening = this.frame !== undefined;
    if (this.listening) for (const message of [...snapshot, ...this.held.splice(0)]) this.post(message);
  }

  /** Dropped when there is no page. */
  post(message: ToPage): void {
    if (!this.listening) return;
    this.flush();
    void this.frame?.webview.postMessage(message);
  }

  /** Kept until there is a page. */
  deliver(message: ToPage): void {
    if (this.listening) this.post(message);
    else this.held.push(message);
  }

  stream(event: ThreadEvent | LiveEvent): void {
    if (!this.listening) return;
    if (!this.batch.length) setTimeout(() => this.flush(), BATCH_MS);
    appendJoined(this.batch, event);
  }

  private flush(): void {
    if (this.batch.length) void this.frame?.webview.postMessage({ type: "events", events: this.batch.splice(0) });
  }
}
