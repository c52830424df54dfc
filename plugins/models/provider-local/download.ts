import { createWriteStream, mkdirSync, renameSync, rmSync, statfsSync, statSync, writeFileSync } from "node:fs";
import { dirname } from "node:path";
import { pipeline } from "node:stream/promises";
import { ifPresent, messageOf, readText, SleepyError } from "#kernel/api";
import type { CommandInput } from "#kernel/contracts/commands";
import type { Http } from "#kernel/contracts/http";
import { isGguf } from "./gguf.ts";

const REDRAW_MS = 100;

const sizeText = (bytes: number): string =>
  bytes < 1e9 ? `${Math.ceil(bytes / 1e6)} MB` : `${(bytes / 1e9).toFixed(1)} GB`;
const failure = (problem: string, next: string): SleepyError =>
  new SleepyError({ code: "local.download", problem, next });

/** An interrupted download resumes where it stopped, if the server still has the same file. */
export async function download(url: URL, path: string, http: Http, { dialogs, signal }: CommandInput): Promise<void> {
  const [part, tagFile] = [`${path}.part`, `${path}.etag`];
  mkdirSync(dirname(path), { recursive: true });
  const tag = ifPresent(() => readText(tagFile));
  // The last byte is asked for again, so that the range is never empty.
  const kept = tag ? Math.max((statSync(part, { throwIfNoEntry: false })?.size ?? 0) - 1, 0) : 0;
  const headers = {
    "accept-encoding": "identity",
    ...(tag && kept > 0 && { range: `bytes=${kept}-`, "if-range": tag }),
  };
  const throwInterrupted = (error: unknown): never => {
    signal.throwIfAborted();
    const cause = messageOf(error instanceof Error ? (error.cause ?? error) : error);
    throw failure(`The download from ${url.host} failed: ${cause}.`, "Run the command again to resume the download.");
  };

  const response = await http.fetch(url, { headers, signal }).catch(throwInterrupted);
  const start = response.status === 206 ? kept : 0;
  const total = start + Number(response.headers.get("content-length"));
  const { bavail, bsize } = statfsSync(dirname(path));
  if (!response.ok || !response.body || total - start > bavail * bsize) {
    await response.body?.cancel();
    throw response.ok
      ? failure(
          `The model needs ${sizeText(total)}, and ${dirname(path)} has only ${sizeText(bavail * bsize)} free.`,
          "Free some disk space, or choose a smaller model with --url.",
        )
      : failure(
          `${url.host} answered HTTP ${response.status} for the model.`,
          "Pass another address with --url, or a local GGUF file with --file.",
        );
  }
  writeFileSync(tagFile, response.headers.get("etag") ?? "");
  let [received, drawnAt] = [start, 0];
  async function* counted(chunks: AsyncIterable<Uint8Array>): AsyncGenerator<Uint8Array> {
    for await (const chunk of chunks) {
      received += chunk.length;
      if (Date.now() - drawnAt > REDRAW_MS) {
        drawnAt = Date.now();
        if (total > start) dialogs.progress(`Downloading the model (${sizeText(total)})`, received / total);
        else dialogs.progress("Downloading the model");
      }
      yield chunk;
    }
  }
  await pipeline(
    counted(response.body as AsyncIterable<Uint8Array>),
    createWriteStream(part, { start, flags: start ? "r+" : "w" }),
  ).catch(throwInterrupted);
  rmSync(tagFile);
  if (isGguf(part)) return renameSync(part, path);
  rmSync(part);
  throw failure(
    `The file from ${url.host} is not a GGUF model.`,
    "Use the direct address of the file. On Hugging Face, it contains /resolve/, not /blob/.",
  );
}
