import type { ToolResult } from "#kernel/contracts/tools";

const MAX_BYTES = 3 * 1024 * 1024;
const IMAGE = /^image\/(png|jpeg|gif|webp)$/;
const TEXT = /^text\/|json|xml|javascript|yaml|toml|^$/;

async function startOf({ body }: Response): Promise<{ bytes: Buffer; isCut: boolean }> {
  const chunks: Uint8Array[] = [];
  let size = 0;
  for await (const chunk of body ?? []) {
    chunks.push(chunk);
    size += chunk.length;
    if (size > MAX_BYTES) break;
  }
  return { bytes: Buffer.concat(chunks, Math.min(size, MAX_BYTES)), isCut: size > MAX_BYTES };
}

export async function contentOf(response: Response, url: URL, raw = false): Promise<ToolResult> {
  const contentType = (response.headers.get("content-type") ?? "").toLowerCase();
  const mediaType = contentType.split(";", 1).join().trim();
  if (!TEXT.test(mediaType) && !IMAGE.test(mediaType)) {
    await response.body?.cancel();
    return { text: `${url.href} is ${mediaType}, which cannot be read as text.`, failed: true };
  }
  const { bytes, isCut } = await startOf(response);
  const heading = `${url.href}${response.ok ? "" : ` answered ${response.status}`}${isCut ? " (cut at the limit of 3 MiB)" : ""}`;
  if (IMAGE.test(mediaType))
    return isCut
      ? { text: heading, failed: true }
      : { text: heading, images: [{ mediaType, base64: bytes.toString("base64") }] };
  const text = new TextDecoder(/charset="?([\w-]+)/.exec(contentType)?.[1]).decode(bytes);
  const readable = mediaType.includes("html") && !raw ? (await import("./markdown.ts")).markdownOf(text, url) : text;
  return { text: `${heading}\n\n${readable}`, failed: !response.ok };
}
