import { matchesHost, messageOf, SleepyError } from "#kernel/api";
import type { Http } from "#kernel/contracts/http";
import type { Settings } from "#kernel/contracts/settings";
import type { ToolResult } from "#kernel/contracts/tools";
import { contentOf } from "./content.ts";

const MAX_REDIRECTS = 10;
const MAX_SECONDS = 30;
const HEADERS = {
  accept: "text/markdown, text/html;q=0.9, */*;q=0.5",
  "user-agent": "Mozilla/5.0 (compatible; SleepyCode)",
};

interface Fetching {
  http: Http;
  settings: Settings;
  signal?: AbortSignal;
  raw?: boolean;
  /** Applies to the first host only. */
  mayBePrivate: boolean;
  /** Called for each redirect to another host. */
  mayFollow: (url: URL) => boolean | Promise<boolean>;
}

function failure(problem: string, next?: string): SleepyError {
  return new SleepyError({ code: "web.failed", problem, next });
}

export function webAddress(text: string, base?: URL): URL {
  const typed = text.trim();
  const scheme = /^(?:localhost|127\.0\.0\.1|\[::1\])(?:[:/]|$)/i.test(typed) ? "http" : "https";
  const whole = base || /^[a-z][\w+.-]*:(?!\d)/i.test(typed) ? typed : `${scheme}://${typed}`;
  const url = URL.canParse(whole, base?.href) ? new URL(whole, base) : undefined;
  if (!url || !/^https?:$/.test(url.protocol))
    throw failure(`${text} is not a web address.`, "Use a URL that starts with https://.");
  return url;
}

export async function fetchPage(first: URL, fetching: Fetching): Promise<ToolResult> {
  const { http, settings, mayBePrivate, mayFollow } = fetching;
  const limit = AbortSignal.timeout(MAX_SECONDS * 1000);
  const init: RequestInit = {
    headers: HEADERS,
    redirect: "manual",
    signal: AbortSignal.any([limit, fetching.signal ?? limit]),
  };
  let url = first;
  try {
    for (let redirects = 0; redirects <= MAX_REDIRECTS; redirects++) {
      if (matchesHost(url.hostname, settings.get("hostDenylist")))
        throw failure(`${url.hostname} is listed in hostDenylist.`, "Use a different source, or ask the user.");
      const isAllowed =
        (mayBePrivate && url.host === first.host) || matchesHost(url.hostname, settings.get("trustedHosts"));
      const response = await (isAllowed ? http.fetch(url, init) : http.fetchPublic(url, init));
      const location = response.status >= 300 && response.status < 400 && response.headers.get("location");
      if (!location) return await contentOf(response, url, fetching.raw);
      await response.body?.cancel();
      const next = webAddress(location, url);
      const isAsked =
        next.host !== first.host &&
        (await http.reach(next.hostname)) !== "public" &&
        !matchesHost(next.hostname, settings.get("trustedHosts"));
      if (isAsked || (next.hostname !== first.hostname && !(await mayFollow(next))))
        throw failure(
          `${url.href} redirects to ${next.href}, which was not fetched.`,
          "Fetch that URL directly if you need it.",
        );
      url = next;
    }
  } catch (error) {
    if (limit.aborted) throw failure(`${url.host} did not respond within ${MAX_SECONDS} seconds.`);
    throw error instanceof TypeError
      ? failure(`${url.href} could not be fetched: ${messageOf(error.cause ?? error)}.`)
      : error;
  }
  throw failure(`${first.href} redirects more than ${MAX_REDIRECTS} times.`);
}
