import { SleepyError } from "#kernel/api";
import { TOO_LARGE, type StreamedResponse } from "#kernel/contracts/http";

const MIB = 1024 * 1024;
// A streamed token takes some 300 bytes with its wrapping, so this is over 400,000 tokens.
const MAX_STREAM_MIB = 128;
const MAX_LINE_MIB = 8;
const MAX_WHOLE_MIB = 16;
const NEWLINE = 10;

function tooLarge(what: string, mebibytes: number): SleepyError {
  return new SleepyError({ code: TOO_LARGE, problem: `${what} is over the limit of ${mebibytes} MiB` });
}

async function* counted(body: AsyncIterable<Uint8Array>): AsyncGenerator<Uint8Array> {
  let [size, lineSize] = [0, 0];
  for await (const chunk of body) {
    const lineEnd = chunk.lastIndexOf(NEWLINE);
    lineSize = lineEnd < 0 ? lineSize + chunk.length : chunk.length - lineEnd;
    if (lineSize > MAX_LINE_MIB * MIB) throw tooLarge("one line of it", MAX_LINE_MIB);
    if ((size += chunk.length) > MAX_STREAM_MIB * MIB) throw tooLarge("it", MAX_STREAM_MIB);
    yield chunk;
  }
}

export function boundStream(response: StreamedResponse): StreamedResponse {
  return { ...response, body: counted(response.body) };
}

export function boundWhole(response: Response): Response {
  if (!response.body) return response;
  let size = 0;
  const counter = new TransformStream<Uint8Array, Uint8Array>({
    transform(chunk, controller) {
      if ((size += chunk.length) > MAX_WHOLE_MIB * MIB) throw tooLarge("the reply", MAX_WHOLE_MIB);
      controller.enqueue(chunk);
    },
  });
  return new Response(response.body.pipeThrough(counter), response);
}
