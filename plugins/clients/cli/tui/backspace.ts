// The library's fields delete a whole cluster, which in Thai or Hindi is a syllable that took several keys to type.
import { getKeybindings, Input } from "@mariozechner/pi-tui";

const ONE_SYMBOL = /\p{Extended_Pictographic}|\p{Regional_Indicator}|\u20e3|\p{Variation_Selector}$/u;
let segmenter: Intl.Segmenter | undefined;

/** What must be typed again after `key`, so that Backspace removes only the last mark or letter of `beforeCursor`. */
export function keptByBackspace(key: string, beforeCursor: string): string {
  if (!beforeCursor || !getKeybindings().matches(key, "tui.editor.deleteCharBackward")) return "";
  segmenter ??= new Intl.Segmenter();
  const cluster = segmenter.segment(beforeCursor).containing(beforeCursor.length - 1)?.segment ?? "";
  return ONE_SYMBOL.test(cluster) ? "" : cluster.replace(/.$/su, "");
}

/** A field of one line. */
export class TextField extends Input {
  override handleInput(key: string): void {
    // The library has no getter for the cursor.
    const kept = keptByBackspace(key, this.getValue().slice(0, Number(Reflect.get(this, "cursor"))));
    super.handleInput(key);
    if (kept) super.handleInput(kept);
  }
}
