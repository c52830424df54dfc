import type { VNode } from "preact";
import { useMemo } from "preact/hooks";
import type { Attachment, StoredImage } from "#kernel/contracts/events";
import { query } from "./bridge.ts";
import { CodeBlock } from "../code-block.tsx";
import { splitAtFences } from "./fences.ts";
import { Icon } from "../icon.tsx";
import type { Row } from "./transcript.ts";
import { useQuery } from "./use-query.ts";

export function UserText({ text }: { text: string }): VNode {
  const pieces = useMemo(() => splitAtFences(text), [text]);
  return (
    <>
      {pieces.map(({ text: piece, language }, index) =>
        language === undefined ? piece : <CodeBlock key={index} code={piece} language={language} />,
      )}
    </>
  );
}

export function Thumbnail({ image, label }: { image: StoredImage; label: string }): VNode {
  const { value } = useQuery(image.blob, () => query("image", image));
  return <span class="thumbnail">{value ? <img alt={label} src={value} /> : <Icon name="file-media" />}</span>;
}

export function SentAttachments({ attachments: all = [] }: { attachments?: Attachment[] }): VNode | null {
  const attachments = all.filter(({ automatic }) => !automatic);
  if (!attachments.length) return null;
  return (
    <ul class="chips">
      {attachments.map(({ label, image }, index) => (
        <li key={index} title={label} class={image && "with-thumbnail"}>
          {image && <Thumbnail image={image} label={`Image: ${label}`} />}
          <span class="clipped">{label}</span>
        </li>
      ))}
    </ul>
  );
}

export function Remark({ icon, about, text, attachments }: Extract<Row, { kind: "remark" }>): VNode {
  return (
    <article class="remark" aria-label="You">
      <p class="notice muted" title={about}>
        <Icon name={icon} />
        <span>{about}</span>
      </p>
      <div class="user">
        <UserText text={text} />
        <SentAttachments attachments={attachments} />
      </div>
    </article>
  );
}
