import http from "node:http";
import type { PluginContext } from "#kernel/api";
import { HTTP, type StreamedResponse } from "#kernel/contracts/http";
import { HOST } from "#kernel/contracts/kernel";
import { boundStream, boundWhole } from "./limits/body-size.ts";
import { sendDirectly, type SendOptions, Transport } from "./direct/transport.ts";
import type { ProxyClient } from "./proxy/proxy-client.ts";

const LOOPBACK = /^(localhost|127(\.\d+){3}|\[::1\])$/;
const KEEPS_METHOD = [307, 308];

export function activate(context: PluginContext): void {
  const { env } = context.get(HOST);
  const variable = (name: string): string | undefined => env[name] || env[name.toUpperCase()] || undefined;
  const proxies = {
    httpProxy: variable("http_proxy") ?? variable("all_proxy"),
    httpsProxy: variable("https_proxy") ?? variable("http_proxy") ?? variable("all_proxy"),
    noProxy: variable("no_proxy"),
  };
  const mayUseProxy = ({ protocol, hostname }: URL): boolean =>
    Boolean(protocol === "https:" ? proxies.httpsProxy : proxies.httpProxy) && !LOOPBACK.test(hostname);

  const plain = new Transport(http);
  let secure: Promise<Transport> | undefined;
  let patient: Promise<ProxyClient> | undefined;
  const transportFor = async ({ protocol }: URL): Promise<Transport> =>
    protocol === "https:" ? (secure ??= import("./direct/https.ts").then(({ https }) => new Transport(https))) : plain;
  const patientClient = (): Promise<ProxyClient> =>
    (patient ??= import("./proxy/proxy-client.ts").then(({ ProxyClient }) => new ProxyClient(proxies, LOOPBACK)));

  async function send(address: string, options: SendOptions): Promise<StreamedResponse> {
    const url = new URL(address);
    if (mayUseProxy(url)) return (await patientClient()).send(url, options);
    const response = await sendDirectly(await transportFor(url), url, options);
    if (!KEEPS_METHOD.includes(response.status)) return response;
    response.discard();
    return (await patientClient()).send(url, options);
  }

  const fetchAny: typeof fetch = async (input, init) =>
    mayUseProxy(new URL(typeof input === "object" && "url" in input ? input.url : input))
      ? (await patientClient()).fetch(input, init)
      : fetch(input, init);

  context.provide(HTTP, {
    post: (url, options) => send(url, { ...options, method: "POST" }).then(boundStream),
    get: (url, options) => send(url, { ...options, method: "GET" }).then(boundStream),
    fetchPublic: async (url, init) =>
      mayUseProxy(url) && !(await import("./proxy/no-proxy.ts")).isExempt(url, proxies.noProxy ?? "")
        ? (await patientClient()).fetch(url, init)
        : (await import("./public/public-fetch.ts")).fetchPublic(url, init),
    reach: async (hostname) => (await import("./public/reach.ts")).reachOf(hostname),
    listenForCode: async (signIn) => (await import("./sign-in/callback.ts")).listenForCode(signIn),
    fetch: fetchAny,
    fetchBounded: async (input, init) => boundWhole(await fetchAny(input, init)),
  });
  context.onDispose(async () => {
    plain.agent.destroy();
    (await secure)?.agent.destroy();
    await (await patient?.catch(() => undefined))?.close();
  });
}
