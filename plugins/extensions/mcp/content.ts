import type { BlobResourceContents, ContentBlock, TextResourceContents } from "@modelcontextprotocol/sdk/types.js";
import type { Image } from "#kernel/contracts/models";

const SEEN_BY_MODELS = /^image\/(png|jpeg|gif|webp)$/;

type Part = string | Image;

function binary(mediaType = "application/octet-stream", base64: string): Part {
  return SEEN_BY_MODELS.test(mediaType)
    ? { mediaType, base64 }
    : `[${Buffer.byteLength(base64, "base64")} bytes of ${mediaType}, which cannot be shown]`;
}

export function resourcePart(resource: TextResourceContents | BlobResourceContents): Part {
  return "text" in resource ? resource.text : binary(resource.mimeType, resource.blob);
}

export function blockPart(block: ContentBlock): Part {
  if (block.type === "text") return block.text;
  if (block.type === "resource") return resourcePart(block.resource);
  if (block.type === "resource_link") return `Resource ${block.uri}: ${block.description ?? block.name}`;
  return binary(block.mimeType, block.data);
}

export function joined(parts: Part[]): { text: string; images?: Image[] } {
  const images = parts.filter((part) => typeof part !== "string");
  return {
    text: parts.filter((part) => typeof part === "string").join("\n"),
    images: images.length ? images : undefined,
  };
}
