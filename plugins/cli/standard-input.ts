import { addAbortSignal } from "node:stream";
import { text } from "node:stream/consumers";

export function readStandardInput(signal: AbortSignal): Promise<string> {
  return text(addAbortSignal(signal, process.stdin));
}
