import { getBOMEncoding } from "@exodus/bytes/encoding-lite.js";

/** Converts text in UTF-16 that has a byte order mark, and keeps the mark. Other bytes stay as they are. */
export function asUtf8(content: Buffer): Buffer {
  const encoding = getBOMEncoding(content);
  if (!encoding || encoding === "utf-8") return content;
  return Buffer.from(new TextDecoder(encoding, { ignoreBOM: true }).decode(content));
}

/** The way back from `asUtf8`. */
export function inEncodingOf(original: Buffer, utf8: Buffer): Buffer {
  const encoding = getBOMEncoding(original);
  if (!encoding || encoding === "utf-8") return utf8;
  const units = Buffer.from(utf8.toString(), "utf16le");
  return encoding === "utf-16be" ? units.swap16() : units;
}
