import { addAbortSignal } from "node:stream";
import { SleepyError } from "#kernel/api";

const MAX_BYTES = 16 * 1024 * 1024;

export async function readStandardInput(signal: AbortSignal): Promise<string> {
  const chunks: Buffer[] = [];
  let size = 0;
  for await (const chunk of addAbortSignal(signal, process.stdin) as AsyncIterable<Buffer>) {
    if ((size += chunk.length) > MAX_BYTES)
      throw new SleepyError({
        code: "usage.input-too-large",
        problem: "Standard input is over the limit of 16 MiB.",
        next: "Save it to a file and mention the file in the prompt, so that the model can search it.",
      });
    chunks.push(chunk);
  }
  return new TextDecoder().decode(Buffer.concat(chunks));
}
