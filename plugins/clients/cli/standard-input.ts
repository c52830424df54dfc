import { fstatSync } from "node:fs";
import { addAbortSignal } from "node:stream";
import { SleepyError } from "#kernel/api";
import type { UserInput } from "#kernel/contracts/events";
import type { Streams } from "./invocation.ts";

const MAX_BYTES = 16 * 1024 * 1024;

/** It only warns, and reads nothing: the input may belong to a loop around us, or be a pipe that never ends. */
export function warnOfUnreadInput({ err }: Streams): void {
  const input = fstatSync(0);
  if (!input.isFIFO() && !(input.isFile() && input.size > 0)) return;
  const advice = 'To send it, add - after the prompt: sleepycode "your prompt" -';
  err.lines([err.paint("yellow", `warning: Standard input was not read. ${advice}`)]);
}

/** Adds piped text to a prompt, as data. */
export function withPiped<Input extends UserInput>(input: Input, piped: string | undefined): Input {
  return piped ? { ...input, text: `${input.text}\n\n${piped}`.trim(), typed: input.text } : input;
}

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
