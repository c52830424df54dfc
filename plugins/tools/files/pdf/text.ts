import { once } from "node:events";
import { join } from "node:path";
import { Worker } from "node:worker_threads";
import { contentHash, messageOf, SleepyError } from "#kernel/api";
import { count } from "../page.ts";
import type { Reading } from "./pages.ts";

const MAX_SECONDS = 60;
const MAX_HEAP_MEGABYTES = 512;

/** A long document is read in many calls. */
let last: { hash: string; pages: string[] } | undefined;

async function read(content: Buffer, productRoot: string, cancel?: AbortSignal): Promise<Reading> {
  const limit = AbortSignal.timeout(MAX_SECONDS * 1000);
  const worker = new Worker(join(productRoot, "pdf-reader.cjs"), {
    workerData: new Uint8Array(content),
    resourceLimits: { maxOldGenerationSizeMb: MAX_HEAP_MEGABYTES },
    // What the library prints must not reach a client's protocol.
    stdout: true,
    stderr: true,
  });
  try {
    const signal = AbortSignal.any(cancel ? [limit, cancel] : [limit]);
    const [reading] = (await once(worker, "message", { signal })) as [Reading];
    return reading;
  } catch (error) {
    cancel?.throwIfAborted();
    return {
      error: limit.aborted ? `It took more than ${MAX_SECONDS} seconds.` : messageOf(error),
      needsPassword: false,
    };
  } finally {
    await worker.terminate();
  }
}

export async function pdfText(
  content: Buffer,
  name: string,
  productRoot: string,
  signal?: AbortSignal,
): Promise<string> {
  const unreadable = (problem: string, next: string): SleepyError =>
    new SleepyError({ code: "file.pdf", problem, next });
  const hash = contentHash(content);
  const reading = last?.hash === hash ? last : await read(content, productRoot, signal);
  if ("error" in reading)
    throw reading.needsPassword
      ? unreadable(`${name} is an encrypted PDF that needs a password.`, "Ask the user for a copy without one.")
      : unreadable(`${name} could not be read as a PDF. ${reading.error}`, "Inspect it with run_command.");
  const { pages } = reading;
  last = { hash, pages };
  if (!pages.some(Boolean))
    throw unreadable(
      `${name} is a PDF of ${count(pages.length, "page")} with no text that can be extracted. It is probably scanned.`,
      "Convert its pages to images with run_command, for example with pdftoppm -png, and read those.",
    );
  return pages
    .map(
      (text, index) =>
        `--- page ${index + 1} of ${pages.length} ---\n${text || "[No text. The page is empty or scanned.]"}\n`,
    )
    .join("");
}
