import { gfm } from "@joplin/turndown-plugin-gfm";
import { parseHTML } from "linkedom/worker";
import Turndown from "turndown";

const NOT_CONTENT =
  "script, style, noscript, template, svg, iframe, nav, [role=navigation], body > header, body > footer, [hidden], [aria-hidden=true], img[src^='data:']";
/** The converter calls itself for each level. */
const MAX_DEPTH = 200;

function isTooDeep(root: Element): boolean {
  let level = [root];
  for (let depth = 0; depth < MAX_DEPTH && level.length; depth++)
    level = level.flatMap((element) => [...element.children]);
  return level.length > 0;
}

/** A page's main content. Nothing is guessed to be unimportant: reference pages are mostly short lines and links. */
export function markdownOf(html: string, url: URL): string {
  const { document } = parseHTML(
    /<body[\s>]/i.test(html) ? html : `<html><body>${html}</body></html>`,
  ) as unknown as Window;
  const title = document.querySelector("title")?.textContent.trim();
  const declared = document.querySelector("base[href]")?.getAttribute("href") ?? "";
  const base = URL.canParse(declared, url.href) ? new URL(declared, url) : url;
  for (const element of document.querySelectorAll(`title, ${NOT_CONTENT}`)) element.remove();
  for (const [selector, attribute] of [
    ["a", "href"],
    ["img", "src"],
  ] as const)
    for (const element of document.querySelectorAll(`${selector}[${attribute}]`)) {
      const target = element.getAttribute(attribute) ?? "";
      if (/^(#|javascript:)/i.test(target) || !URL.canParse(target, base.href)) element.removeAttribute(attribute);
      else element.setAttribute(attribute, new URL(target, base).href);
    }
  const main =
    document.querySelector("main, [role=main]") ?? document.querySelector("body") ?? document.documentElement;
  const converter = new Turndown({ headingStyle: "atx", codeBlockStyle: "fenced", bulletListMarker: "-" })
    .use(gfm)
    .addRule("pre", {
      filter: "pre",
      replacement: (_content, node) => `\n\n\`\`\`\n${node.textContent.trimEnd()}\n\`\`\`\n\n`,
    });
  const markdown = isTooDeep(main) ? main.textContent : converter.turndown(main.innerHTML);
  const body = markdown.trim() || "The page has no text without JavaScript. The browser tools can show it.";
  return title && !body.startsWith("# ") ? `# ${title}\n\n${body}` : body;
}
