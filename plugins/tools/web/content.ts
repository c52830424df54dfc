import type { ToolResult } from "#kernel/contracts/tools";

const MAX_BYTES = 3 * 1024 * 1024;
// The two DOMs of a conversion take some kilobytes for each element.
const MAX_ELEMENTS = 50_000;
const IMAGE = /^image\/(png|jpeg|gif|webp)$/;
const TEXT = /^text\/|json|[/+]xml|javascript|yaml|toml|^$/;
/** What servers call any file whose ending they do not know. */
const UNKNOWN = "application/octet-stream";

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

function decoded(bytes: Buffer, contentType: string): string {
  const head = contentType.includes("html") ? bytes.toString("latin1", 0, 2048) : "";
  const charset = /charset="?([\w-]+)/.exec(contentType) ?? /<meta[^>]+charset=["']?([\w-]+)/i.exec(head);
  try {
    return new TextDecoder(charset?.[1]).decode(bytes);
  } catch {
    return new TextDecoder().decode(bytes);
  }
}

async function pageOf(html: string, url: URL): Promise<string> {
  const { markdownOf } = await import("./markdown.ts");
  let count = 0;
  for (const { index } of html.matchAll(/<[a-z]/gi))
    if (++count > MAX_ELEMENTS)
      return `${markdownOf(html.slice(0, index), url)}\n\n[The page is truncated here, at the limit of 50,000 elements.]`;
  return markdownOf(html, url);
}

export async function contentOf(response: Response, url: URL, raw = false): Promise<ToolResult> {
  const contentType = (response.headers.get("content-type") ?? "").toLowerCase();
  const mediaType = contentType.split(";", 1).join().trim();
  const unreadable = { text: `${url.href} is ${mediaType}, which cannot be read as text.`, failed: true };
  if (!TEXT.test(mediaType) && !IMAGE.test(mediaType) && mediaType !== UNKNOWN) {
    await response.body?.cancel();
    return unreadable;
  }
  const { bytes, isCut } = await startOf(response);
  if (mediaType === UNKNOWN && bytes.includes(0)) return unreadable;
  const heading = `${url.href}${response.ok ? "" : ` returned HTTP ${response.status}`}${isCut ? " (truncated at the limit of 3 MiB)" : ""}`;
  if (IMAGE.test(mediaType))
    return isCut
      ? { text: heading, failed: true }
      : { text: heading, images: [{ mediaType, base64: bytes.toString("base64") }] };
  const text = decoded(bytes, contentType);
  const readable = mediaType.includes("html") && !raw ? await pageOf(text, url) : text;
  return { text: `${heading}\n\n${readable}`, failed: !response.ok };
}
