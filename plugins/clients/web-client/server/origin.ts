import type { IncomingMessage } from "node:http";
import { SleepyError } from "#kernel/api";
import { isLoopback, type Listening } from "./listen.ts";

function isOwnName({ hostname }: URL, request: IncomingMessage, { address, certificate }: Listening): boolean {
  const name = hostname.replace(/^\[|\]$/g, "");
  const arrivedAt = request.socket.localAddress?.replace(/^::ffff:/, "");
  return (
    hostname === address.hostname ||
    name === "localhost" ||
    isLoopback(name) ||
    name === arrivedAt ||
    certificate?.checkHost(name) !== undefined
  );
}

/**
 * Another site can point its own name at this computer (DNS rebinding), or send a request from its own page. The
 * port in Host may be any, because a tunnel has its own.
 */
export function checkHostAndOrigin(request: IncomingMessage, listening: Listening, outside: URL | undefined): void {
  const { host = "", origin } = request.headers;
  const asked = `${listening.address.protocol}//${host}`;
  const url = /^[\w.:[\]-]+$/.test(host) && URL.canParse(asked) ? new URL(asked) : undefined;
  if (!url || (url.hostname !== outside?.hostname && !isOwnName(url, request, listening)))
    throw new SleepyError({
      code: "web.forbidden",
      problem: "This server does not answer under that host name.",
      next: 'If the address is yours, put it in the setting "webClientUrl", and start the server again.',
    });
  if (origin !== undefined && origin !== url.origin && origin !== outside?.origin)
    throw new SleepyError({
      code: "web.forbidden",
      problem: "The request came from the page of another site.",
      next: 'If you use a proxy, put its address in the setting "webClientUrl", and start the server again.',
    });
}
