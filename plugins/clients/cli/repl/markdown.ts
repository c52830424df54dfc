import { Markdown, type MarkdownTheme, setCapabilities } from "@mariozechner/pi-tui";
import type { Paint } from "../output.ts";
import { plain } from "../text.ts";

/** How much of a reply so far is whole blocks, which no later text can change. */
export function settledLength(text: string): number {
  let [settled, fence, afterBlank] = [0, "", false];
  for (const { 0: line, index } of text.matchAll(/[^\n]*\n|[^\n]+/g)) {
    if (!fence && afterBlank && /^\S/.test(line)) settled = index;
    const [, marks = "", rest = ""] = /^\s*(`{3,}|~{3,})(.*)/.exec(line) ?? [];
    if (!fence) fence = rest.includes("`") ? "" : marks;
    else if (marks.startsWith(fence) && !rest.trim()) fence = "";
    afterBlank = !line.trim();
  }
  return settled;
}

export function markdownRenderer(paint: Paint): (text: string, width: number) => string[] {
  // A link shows its address, rather than hiding it behind the model's words.
  setCapabilities({ images: null, trueColor: false, hyperlinks: false });
  const as = (style: Parameters<Paint>[0]) => (text: string) => paint(style, text);
  const theme: MarkdownTheme = {
    heading: as("bold"),
    link: as("cyan"),
    linkUrl: as("dim"),
    code: as("cyan"),
    codeBlock: (text) => text,
    codeBlockBorder: as("dim"),
    codeBlockIndent: "",
    quote: as("italic"),
    quoteBorder: as("dim"),
    hr: as("dim"),
    listBullet: as("dim"),
    bold: as("bold"),
    italic: as("italic"),
    strikethrough: as("strike"),
    underline: as("underline"),
  };
  return (text, width) => new Markdown(plain(text).trimEnd(), 0, 0, theme).render(width).map((line) => line.trimEnd());
}
