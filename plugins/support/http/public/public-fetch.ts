import { lookup } from "node:dns";
import type { LookupFunction } from "node:net";
import { Agent } from "undici";
import { codeOf, SleepyError } from "#kernel/api";
import { reachOf } from "./reach.ts";

const CODE = "http.private-address";

function refusal(hostname: string): SleepyError {
  return new SleepyError({ code: CODE, problem: `${hostname} is a private address.` });
}

// The check is in the socket's own look-up, so that a name cannot answer differently a moment later.
const checkedLookup: LookupFunction = (hostname, options, done) =>
  lookup(hostname, options, (error, found, family) => {
    const addresses = typeof found === "string" ? [found] : (found ?? []).map(({ address }) => address);
    done(addresses.some((address) => reachOf(address) !== "public") ? refusal(hostname) : error, found, family);
  });

const dispatcher = new Agent({ connect: { lookup: checkedLookup } });

export async function fetchPublic(url: URL, init: RequestInit): Promise<Response> {
  if (reachOf(url.hostname) !== "public") throw refusal(url.hostname);
  return fetch(url, { ...init, redirect: "manual", dispatcher } as RequestInit).catch((error: Error) => {
    throw codeOf(error.cause) === CODE ? error.cause : error;
  });
}
