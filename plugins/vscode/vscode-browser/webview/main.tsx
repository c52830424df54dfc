import "./preview.css";
import { render, type VNode } from "preact";
import type { PreviewFrame } from "#kernel/contracts/browser";
import type { ToPage } from "../preview.ts";

declare const pageHost: { postMessage(message: "ready"): void };

function Screen({ frame: { image, title, url, width, height, click } }: { frame: PreviewFrame }): VNode {
  return (
    <div class="screen">
      <img
        src={`data:${image.mediaType};base64,${image.base64}`}
        alt={`The page ${title || url}`}
        width={width}
        height={height}
      />
      {click && (
        <span
          class="cursor"
          role="img"
          aria-label="The last click"
          style={{ left: `${(100 * click.x) / width}%`, top: `${(100 * click.y) / height}%` }}
        />
      )}
    </div>
  );
}

function Preview({ frame, isLive }: ToPage & { isLive?: boolean }): VNode {
  return (
    <main id="preview">
      <header>
        <h1>{frame?.title || "Browser Preview"}</h1>
        {frame && (
          <p class="address" title={frame.url}>
            {frame.url}
          </p>
        )}
        {frame && !isLive && <p role="status">The browser has closed.</p>}
      </header>
      {frame ? <Screen frame={frame} /> : <p>The agent's browser appears here when it opens a page.</p>}
    </main>
  );
}

let last: PreviewFrame | undefined;
addEventListener("message", ({ data: { frame } }: MessageEvent<ToPage>) => {
  last = frame ?? last;
  render(<Preview frame={last} isLive={frame !== undefined} />, document.body);
});
render(<Preview />, document.body);
pageHost.postMessage("ready");
