import type { VNode } from "preact";
import { HighlightedCode } from "../code-block.tsx";
import { Diff } from "../diff.tsx";
import { plural } from "./format.ts";
import { FileLink } from "./links.tsx";
import { Markdown } from "../markdown.tsx";
import type { FileLine, ResultContent } from "./result-content.ts";

function FileList({ lines }: { lines: FileLine[] }): VNode {
  return (
    <ul>
      {lines.map(({ path, line, text }, index) => (
        <li key={index}>
          {path && (
            <FileLink path={path} line={line}>
              {line ? `${path}:${line}` : path}
            </FileLink>
          )}{" "}
          {text && <code>{text}</code>}
        </li>
      ))}
    </ul>
  );
}

function Table({ headings, rows }: { headings: string[]; rows: string[][] }): VNode {
  return (
    <table>
      <thead>
        <tr>
          {headings.map((heading, index) => (
            <th key={index} scope="col">
              {heading}
            </th>
          ))}
        </tr>
      </thead>
      <tbody>
        {rows.map((cells, row) => (
          <tr key={row}>
            {cells.map((cell, index) => (
              <td key={index}>{cell}</td>
            ))}
          </tr>
        ))}
      </tbody>
    </table>
  );
}

function bodyOf(content: ResultContent): VNode {
  switch (content.type) {
    case "files":
      return <FileList lines={content.lines} />;
    case "table":
      return <Table {...content} />;
    case "markdown":
      return <Markdown text={content.text} streaming={false} />;
    case "code":
      return (
        <pre>
          <HighlightedCode code={content.text} language={content.language} />
        </pre>
      );
    default:
      return <pre>{content.text}</pre>;
  }
}

export function ResultView({ content }: { content: ResultContent }): VNode {
  if (content.type === "diff") return <Diff text={content.text} whole />;
  return (
    <div class={`output output-${content.type}`} tabIndex={0}>
      {bodyOf(content)}
      {"omitted" in content && content.omitted > 0 && (
        <p class="muted facts">{plural(content.omitted, "more row")} not shown</p>
      )}
    </div>
  );
}
