// Tokens become elements directly, so nothing that a model or a stranger writes is ever parsed as HTML.
import { type ComponentChild, h, type VNode } from "preact";
import { memo } from "preact/compat";
import { useMemo } from "preact/hooks";
import { BlockParser, parser, type Token } from "./blocks.ts";
import { CodeBlock } from "./code-block.tsx";
import { Icon } from "./icon.tsx";
import { TextActions } from "./text-actions.ts";

const WEB_ADDRESS = /^(https?|mailto):/i;
const PLACE = /^(.+?)(?:(?::|#L)(\d+)(?:[-:]L?\d+)?)?$/;
/** Inline code is a link only when it has a folder or a line, which `console.log` has not. */
const CODE_PATH = /^(?:[\w.@-]+\/)+[\w.@-]+\.[a-z]\w*(?::\d+(?:[-:]\d+)?)?$|^[\w.-]+\.[a-z]\w*:\d+(?:[-:]\d+)?$/i;

function link(target: string, children: ComponentChild): ComponentChild {
  if (WEB_ADDRESS.test(target))
    return (
      <a href={target} title={target}>
        {children}
      </a>
    );
  const [, path, line] = PLACE.exec(parser.normalizeLinkText(target)) ?? [];
  if (!path || /^[a-z][\w+.-]+:|^#/i.test(path)) return children;
  return (
    <TextActions.Consumer>
      {({ FileLink }) =>
        FileLink ? (
          <FileLink path={path} line={Number(line) || undefined}>
            {children}
          </FileLink>
        ) : (
          children
        )
      }
    </TextActions.Consumer>
  );
}

function attribute(token: Token, name: string): string | undefined {
  return token.attrGet(name)?.toString();
}

function leaf(token: Token): ComponentChild {
  switch (token.type) {
    case "inline":
      return elements(token.children ?? []);
    case "fence":
    case "code_block":
      return <CodeBlock code={token.content.replace(/\n$/, "")} language={token.info.trim().split(/\s/)[0] ?? ""} />;
    case "code_inline":
      return CODE_PATH.test(token.content) ? (
        link(token.content, <code>{token.content}</code>)
      ) : (
        <code>{token.content}</code>
      );
    case "image":
      return link(attribute(token, "src") ?? "", `Image: ${token.content}`);
    case "checkbox":
      return (
        <span class="checkbox" role="checkbox" aria-label="Done" aria-checked={token.info !== " "} aria-disabled="true">
          {token.info !== " " && <Icon name="check" />}
        </span>
      );
    case "softbreak":
      return "\n";
    case "hardbreak":
    case "hr":
      return h(token.tag, null);
    default:
      return token.content;
  }
}

function container(token: Token, children: ComponentChild[]): ComponentChild {
  if (token.hidden) return children;
  if (token.tag === "a") return link(attribute(token, "href") ?? "", children);
  // A reply's heading levels say nothing about the page's outline.
  if (/^h\d$/.test(token.tag)) return <h2 class={token.tag}>{children}</h2>;
  const element = h(
    token.tag,
    { class: attribute(token, "class"), start: attribute(token, "start"), style: attribute(token, "style") },
    children,
  );
  if (token.tag !== "table") return element;
  return (
    <div class="table" tabIndex={0}>
      {element}
    </div>
  );
}

function elements(tokens: Token[]): ComponentChild[] {
  const root: ComponentChild[] = [];
  const open: { token: Token; children: ComponentChild[] }[] = [];
  for (const token of tokens) {
    if (token.nesting === 1) open.push({ token, children: [] });
    else {
      const closed = token.nesting === -1 ? open.pop() : undefined;
      (open.at(-1)?.children ?? root).push(closed ? container(closed.token, closed.children) : leaf(token));
    }
  }
  return root;
}

const Block = memo(({ tokens }: { tokens: Token[] }) => <>{elements(tokens)}</>);

export function Markdown({ text, streaming = false }: { text: string; streaming?: boolean }): VNode {
  // A finished text that may define links is parsed again whole, so that a link finds a definition in any block.
  const isParsedWhole = !streaming && text.includes("]:");
  const blockParser = useMemo(() => new BlockParser(), [isParsedWhole]);
  const blocks = useMemo(() => blockParser.parse(text), [blockParser, text]);
  return (
    <div class="markdown">
      {blocks.map((tokens, index) => (
        <Block key={index} tokens={tokens} />
      ))}
    </div>
  );
}
