import { SleepyError } from "#kernel/api";
import type { Image } from "#kernel/contracts/models";

/** 5 MiB as base64. Providers refuse more, and an image stays in every later request of the thread. */
const MAX_IMAGE_BYTES = 3_932_160;
const SIGNATURES = {
  "image/png": /^\x89PNG\r\n/,
  "image/jpeg": /^\xff\xd8\xff/,
  "image/gif": /^GIF8[79]a/,
  "image/webp": /^RIFF.{4}WEBP/s,
};

/** Detects the type from the content, since providers refuse an image whose stated type is wrong. */
export function imageIn(content: Buffer, name: string): Image | undefined {
  const start = content.toString("latin1", 0, 12);
  const mediaType = Object.entries(SIGNATURES).find(([, signature]) => signature.test(start))?.[0];
  if (!mediaType) return undefined;
  if (content.length > MAX_IMAGE_BYTES)
    throw new SleepyError({
      code: "file.too-large",
      problem: `${name} is an image of ${content.length} bytes, and models accept at most ${MAX_IMAGE_BYTES} bytes.`,
      next: "Make a smaller copy and read that.",
    });
  return { mediaType, base64: content.toString("base64") };
}
