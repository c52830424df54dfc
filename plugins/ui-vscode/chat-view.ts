import { randomUUID } from "node:crypto";
import { commands, Uri, type Webview, type WebviewView, type WebviewViewProvider } from "vscode";
import { Listeners } from "#kernel/api";
import type { LiveEvent, ThreadEvent } from "#kernel/contracts/events";
import { editorId } from "./ids.ts";
import { appendJoined } from "./live-tail.ts";
import type { FromPage, ToPage } from "./protocol.ts";

export const CHAT_VIEW: string = editorId("chat");
const BATCH_MS = 30;

function pageHtml(webview: Webview, assets: Uri): string {
  const nonce = randomUUID();
  const address = (name: string): string => webview.asWebviewUri(Uri.joinPath(assets, name)).toString();
  const policy = `default-src 'none'; script-src 'nonce-${nonce}'; style-src ${webview.cspSource}; font-src ${webview.cspSource}; base-uri 'none'; form-action 'none'`;
  return `<!doctype html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="${policy}">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>SleepyCode</title>
<link rel="stylesheet" href="${address("ui-vscode.css")}">
</head>
<body><script type="module" nonce="${nonce}" src="${address("ui-vscode.js")}"></script></body>
</html>`;
}

/** The page in the sidebar, which VS Code may destroy and make again at any time. */
export class ChatView implements WebviewViewProvider {
  readonly messages = new Listeners<FromPage>();
  private view: WebviewView | undefined;
  private listening = false;
  /** Messages for a page that is not there yet, which no later snapshot would bring. */
  private held: ToPage[] = [];
  private batch: (ThreadEvent | LiveEvent)[] = [];

  constructor(private readonly assets: Uri) {}

  get visible(): boolean {
    return this.view?.visible ?? false;
  }

  resolveWebviewView(view: WebviewView): void {
    this.view = view;
    view.webview.options = { enableScripts: true, enableForms: false, localResourceRoots: [this.assets] };
    view.webview.onDidReceiveMessage((message: FromPage) => this.messages.tell(message));
    view.webview.html = pageHtml(view.webview, this.assets);
    view.onDidDispose(() => {
      if (this.view === view) [this.view, this.listening] = [undefined, false];
    });
  }

  async reveal(): Promise<void> {
    await commands.executeCommand(`${CHAT_VIEW}.focus`);
    this.deliver({ type: "focus" });
  }

  /** Starts a page afresh; the snapshot holds whatever was still batched. */
  reset(snapshot: ToPage[]): void {
    this.batch = [];
    this.listening = this.view !== undefined;
    if (this.listening) for (const message of [...snapshot, ...this.held.splice(0)]) this.post(message);
  }

  get isListening(): boolean {
    return this.listening;
  }

  /** Dropped when there is no page. */
  post(message: ToPage): void {
    if (!this.listening) return;
    this.flush();
    void this.view?.webview.postMessage(message);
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
    if (this.batch.length) void this.view?.webview.postMessage({ type: "events", events: this.batch.splice(0) });
  }
}
