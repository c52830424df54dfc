import type { Image } from "./models.ts";
import type { Token, Undo } from "./tokens.ts";

export interface PreviewFrame {
  image: Image;
  url: string;
  title: string;
  /** Of the viewport, in the pixels that `click` is given in. */
  width: number;
  height: number;
  /** The last click on this page. */
  click?: { x: number; y: number };
}

/** Listening starts no browser, and no frame is taken while nobody listens. */
export interface BrowserPreview {
  latest(): PreviewFrame | undefined;
  /** After each action and every two seconds during a run; undefined when the browser has closed. */
  onFrame(listener: (frame: PreviewFrame | undefined) => void): Undo;
}

export const BROWSER_PREVIEW: Token<BrowserPreview> = "browser-preview";
