// Reading requests and writing answers.
import type { IncomingMessage, ServerResponse } from "node:http";
import { isRecord, recordOf, SleepyError } from "#kernel/api";

const BODY_KIB = 256;

const STATUSES: Partial<Record<string, number>> = {
  "web.bad-request": 400,
  "web.no-token": 401,
  "web.forbidden": 403,
  "web.not-found": 404,
  "web.too-large": 413,
  "web.too-many-requests": 429,
};

export const SECURITY_HEADERS = new Map([
  [
    "content-security-policy",
    "default-src 'none'; script-src 'self'; style-src 'self'; font-src 'self'; img-src data:; connect-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'",
  ],
  ["cross-origin-resource-policy", "same-origin"],
  ["x-frame-options", "DENY"],
  ["x-content-type-options", "nosniff"],
  ["referrer-policy", "no-referrer"],
  ["cache-control", "no-store"],
]);

export function badRequest(problem: string): SleepyError {
  return new SleepyError({ code: "web.bad-request", problem });
}

export function notFound(problem = "There is nothing at this address."): SleepyError {
  return new SleepyError({ code: "web.not-found", problem });
}

export function sendJson(response: ServerResponse, value: unknown, status = 200): void {
  response.writeHead(status, { "content-type": "application/json; charset=utf-8" }).end(JSON.stringify(value));
}

/** A request that the engine refused gets 409. */
export function sendError(response: ServerResponse, failure: unknown): void {
  if (response.headersSent) return void response.destroy();
  const error = recordOf(failure);
  const status = STATUSES[error.code] ?? (failure instanceof SleepyError ? 409 : 500);
  if (status === 401) response.setHeader("www-authenticate", "Bearer");
  if (status === 429) response.setHeader("retry-after", "10");
  sendJson(response, { error }, status);
}

export async function readBody(request: IncomingMessage): Promise<Record<string, unknown>> {
  const chunks: Buffer[] = [];
  let size = 0;
  // It is read to its end, because a browser that is still sending would take an early answer for a lost connection.
  for await (const chunk of request as AsyncIterable<Buffer>) {
    size += chunk.length;
    if (size <= BODY_KIB * 1024) chunks.push(chunk);
  }
  if (size > BODY_KIB * 1024)
    throw new SleepyError({
      code: "web.too-large",
      problem: `The message is larger than ${BODY_KIB} KiB.`,
      next: "Send a shorter one.",
    });
  try {
    const body: unknown = JSON.parse(Buffer.concat(chunks).toString() || "{}");
    if (isRecord(body)) return body;
  } catch {
    // Reported below.
  }
  throw badRequest("The request's body must be a JSON object.");
}
