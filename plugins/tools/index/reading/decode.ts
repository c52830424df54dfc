/** Undefined for a binary file. */
export function decode(content: Buffer): string | undefined {
  const mark = content.length > 1 ? content.readUInt16BE(0) : 0;
  if (mark === 0xfffe || mark === 0xfeff)
    return new TextDecoder(mark === 0xfffe ? "utf-16le" : "utf-16be").decode(content);
  return content.subarray(0, 8000).includes(0) ? undefined : content.toString().replace(/^\ufeff/, "");
}
