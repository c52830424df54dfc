// What a skill or a bundle contains, before or after its install.
import type { ComponentChildren, VNode } from "preact";
import { useState } from "preact/hooks";
import type { ItemDetails, ItemName } from "#kernel/contracts/marketplace-browser";
import { Button } from "#ui/button.tsx";
import { openUrl } from "#ui/calls.ts";
import { CodeBlock } from "#ui/code-block.tsx";
import { count } from "#ui/format.ts";
import { Badge, Columns, Facts, Section, Tabs } from "#ui/layout.tsx";
import { Card, List } from "#ui/list.tsx";
import { Markdown } from "#ui/markdown.tsx";
import { Loaded } from "#ui/states.tsx";
import { useRead } from "./page.ts";

const MAX_HIGHLIGHTED = 50_000;

interface Props {
  details: ItemDetails;
  /** A preview, or an installed item. */
  of: { id: string } | ItemName;
  facts?: [string, ComponentChildren][];
}

const sizeOf = (bytes: number): string =>
  bytes < 1000 ? count(bytes, "byte") : `${Math.round(bytes / 1000).toLocaleString()} kB`;

function FileText({ of, path }: Pick<Props, "of"> & { path: string }): VNode {
  return (
    <Loaded read={useRead("file", { of, path })}>
      {({ text, note }) =>
        text ? (
          <CodeBlock code={text} language={(text.length < MAX_HIGHLIGHTED && /\.(\w+)$/.exec(path)?.[1]) || ""} />
        ) : (
          <p class="muted">{note ?? "This file is empty."}</p>
        )
      }
    </Loaded>
  );
}

function Files({ details: { files }, of }: Props): VNode {
  const [open, setOpen] = useState<string>();
  return (
    <List label="Files" items={files} keyOf={({ path }) => path}>
      {({ path, bytes, executable }) => (
        <Card
          title={path}
          icon={path === open ? "chevron-down" : "chevron-right"}
          onOpen={() => setOpen(path === open ? undefined : path)}
          badges={
            <>
              {executable && <Badge tone="warning">Executable</Badge>}
              <span class="row end muted">{sizeOf(bytes)}</span>
            </>
          }
        >
          {path === open && <FileText of={of} path={path} />}
        </Card>
      )}
    </List>
  );
}

const Lines = ({ lines }: { lines: string[] }): VNode => (
  <ul class="lines">
    {lines.map((line, index) => (
      <li key={index}>{line}</li>
    ))}
  </ul>
);

export function Contents(props: Props): VNode {
  const { markdown, files, notes, adds, sections, source, link, commit, version } = props.details;
  const [tab, setTab] = useState(markdown ? "about" : "files");
  const tabs = [
    ...(markdown ? [{ id: "about", label: "About" }] : []),
    { id: "files", label: "Files", count: files.length },
  ];
  const facts: Props["facts"] = [
    [
      "Source",
      link ? (
        <Button kind="link" onClick={() => openUrl(link)}>
          {link.replace("https://", "")}
        </Button>
      ) : (
        source
      ),
    ],
    ["Version", version],
    ["Commit", commit?.slice(0, 12)],
    ...(props.facts ?? []),
    ["Size", `${count(files.length, "file")}, ${sizeOf(files.reduce((sum, { bytes }) => sum + bytes, 0))}`],
  ];
  return (
    <Columns aside={<Facts facts={facts} />}>
      <Section title="What it does on your machine">
        <Lines lines={[...notes, ...adds]} />
        {sections.map(({ heading, lines }) => (
          <div key={heading}>
            <h3>{heading}</h3>
            <Lines lines={lines} />
          </div>
        ))}
      </Section>
      <Tabs label="Contents" tabs={tabs} current={tab} onSelect={setTab} />
      {markdown && tab === "about" ? <Markdown text={markdown} /> : <Files {...props} />}
    </Columns>
  );
}
