import { statSync } from "node:fs";
import { fileURLToPath } from "node:url";
import type { ContentBlock } from "@agentclientprotocol/sdk";
import { ifPresent, SleepyError } from "#kernel/api";
import type { Attachment, UserInput } from "#kernel/contracts/events";

/** `longest` is the most characters of one embedded resource. */
export function inputOf(blocks: ContentBlock[], longest: number): UserInput {
  let text = "";
  const attachments: Attachment[] = [];
  for (const [index, block] of blocks.entries()) {
    if (block.type === "text") text += (blocks[index - 1]?.type === "text" ? "\n" : "") + block.text;
    else if (block.type === "resource_link" && !block.uri.startsWith("file:")) text += ` ${block.uri} `;
    else {
      const attachment = attachmentOf(block, longest);
      attachments.push(attachment);
      // A mention is in the middle of a sentence.
      if (block.type !== "image" && text && !text.startsWith("/"))
        text += `${/\s$/.test(text) ? "" : " "}[${attachment.label}]`;
    }
  }
  return { text: text.trim(), attachments: attachments.length ? attachments : undefined };
}

function attachmentOf(block: Exclude<ContentBlock, { type: "text" }>, longest: number): Attachment {
  if (block.type === "image") return image(block.mimeType, block.data);
  if (block.type === "resource_link") return linked(block.name, new URL(block.uri));
  if (block.type === "resource") {
    const { resource } = block;
    if ("text" in resource) {
      const cut = resource.text.length - longest;
      const text = cut > 0 ? `${resource.text.slice(0, longest)}\n[${cut} more characters were cut.]` : resource.text;
      return { label: resource.uri, text };
    }
    if (resource.mimeType?.startsWith("image/")) return image(resource.mimeType, resource.blob);
  }
  throw new SleepyError({
    code: "usage.unknown-attachment",
    problem: "A prompt can contain text, files and images, but not audio or other binary data.",
    next: "Remove that attachment and send the prompt again.",
  });
}

function image(mediaType: string, base64: string): Attachment {
  return { label: "Image", ref: { kind: "image", value: `data:${mediaType};base64,${base64}` } };
}

/** The engine reads it, so the workspace boundary applies. Editors write a selection as #L3:7 or #L3-L7. */
function linked(label: string, url: URL): Attachment {
  const path = fileURLToPath(url);
  if (ifPresent(() => statSync(path))?.isDirectory()) return { label, ref: { kind: "folder", value: path } };
  const [, first, last] = /^#L(\d+)(?:[:-]L?(\d+))?$/.exec(url.hash) ?? [];
  return { label, ref: { kind: "file", value: first ? `${path}:${first}-${last ?? first}` : path } };
}
