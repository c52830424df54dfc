import type { Host } from "#kernel/contracts/kernel";

export interface Proxies {
  httpProxy?: string;
  httpsProxy?: string;
  noProxy?: string;
}

const LOOPBACK = /^(localhost|127(\.\d+){3}|\[::1\])$/;

export function proxiesIn(env: Host["env"]): Proxies {
  const variable = (name: string): string | undefined => env[name] || env[name.toUpperCase()] || undefined;
  return {
    httpProxy: variable("http_proxy") ?? variable("all_proxy"),
    httpsProxy: variable("https_proxy") ?? variable("http_proxy") ?? variable("all_proxy"),
    noProxy: variable("no_proxy"),
  };
}

/** The proxy for a URL, before NO_PROXY is applied. Requests to this machine never use one. */
export function proxyFor({ protocol, hostname }: URL, proxies: Proxies): string | undefined {
  const proxy = protocol === "https:" ? proxies.httpsProxy : proxies.httpProxy;
  return proxy && !LOOPBACK.test(hostname) ? proxy : undefined;
}
