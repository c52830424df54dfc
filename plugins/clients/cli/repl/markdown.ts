import { Markdown, type MarkdownTheme, setCapabilities } from "@mariozechner/pi-tui";
import type { CodeColours } from "../code-colours.ts";
import { fenceAfter } from "../fences.ts";
import type { Paint } from "../output.ts";
import { plain } from "../text.ts";
import { wrapWords } from "../wrap.ts";

/** How much of a reply so far is whole blocks, which no later text can change. */
export function settledLength(text: string): number {
  let [settled, fence, afterBlank] = [0, "", false];
  for (const { 0: line, index } of text.matchAll(/[^\n]*\n|[^\n]+/g)) {
    if (!fence && afterBlank && /^\S/.test(line)) settled = index;
    fence = fenceAfter(fence, line);
    afterBlank = !line.trim();
  }
  return settled;
}

export function markdownRenderer(paint: Paint, colours: CodeColours): (text: string, width: number) => string[] {
  // A link shows its address, rather than hiding it behind the model's words.
  setCapabilities({ images: null, trueColor: false, hyperlinks: false });
  const as = (style: Parameters<Paint>[0]) => (text: string) => paint(style, text);
  const theme: MarkdownTheme = {
    heading: as("bold"),
    link: as("cyan"),
    linkUrl: as("dim"),
    code: as("cyan"),
    codeBlock: (text) => text,
    highlightCode: (code, info) => colours.lines(code, info),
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
  return (text, width) => {
    const markdown = new Markdown(plain(text).trimEnd(), 0, 0, theme);
    wrapProseAtWords(markdown);
    return markdown.render(width).map((line) => line.trimEnd());
  };
}

interface BlockRenderer {
  renderToken(token: { type: string }, width: number, ...rest: unknown[]): string[];
}

/** The library breaks only at spaces, which Chinese and Japanese lack, and does not indent the later rows of a list item. */
function wrapProseAtWords(markdown: Markdown): void {
  const renderer = markdown as unknown as BlockRenderer;
  const render = renderer.renderToken.bind(renderer);
  renderer.renderToken = (token, width, ...rest) => {
    const lines = render(token, width, ...rest);
    return token.type === "code" ? lines : lines.flatMap((line) => wrapWords(line, width));
  };
}
