import MarkdownIt from "markdown-it";

export const parser = new MarkdownIt({ html: false, linkify: true });
// Otherwise file names such as setup.py and README.md would be taken for web sites.
parser.linkify.set({ fuzzyLink: false });

// GitHub's task lists: an item that starts with [ ] or [x].
parser.core.ruler.after("inline", "task_lists", (state) => {
  for (const [index, item] of state.tokens.entries()) {
    const inline = item.type === "list_item_open" ? state.tokens[index + 2] : undefined;
    const first = inline?.children?.[0];
    const mark = first?.type === "text" ? /^\[([ xX])\] /.exec(first.content)?.[1] : undefined;
    if (!first || !mark) continue;
    item.attrSet("class", "task");
    first.content = first.content.slice("[ ] ".length);
    inline?.children?.unshift(Object.assign(new state.Token("checkbox", "", 0), { info: mark }));
  }
});

export type Token = ReturnType<typeof parser.parse>[number];

/** Parses a growing text into top-level blocks, reading again only those that more text could still change. */
export class BlockParser {
  private settled: Token[][] = [];
  private settledText = "";

  parse(source: string): Token[][] {
    const text = source.replace(/\r\n?/g, "\n");
    if (!text.startsWith(this.settledText)) [this.settled, this.settledText] = [[], ""];
    const rest = text.slice(this.settledText.length);
    const blocks: Token[][] = [];
    for (const token of parser.parse(rest, {})) {
      if (token.level === 0 && token.nesting >= 0) blocks.push([]);
      blocks.at(-1)?.push(token);
    }
    // The last block may yet join the one before it, as "2" does when it becomes "2. Then".
    const open = blocks.splice(-2);
    if (blocks.length) {
      const lines = rest.split("\n", open[0]?.[0]?.map?.[0]);
      this.settled.push(...blocks);
      this.settledText += `${lines.join("\n")}\n`;
    }
    return [...this.settled, ...open];
  }
}
