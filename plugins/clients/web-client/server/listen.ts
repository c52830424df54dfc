// Opens the port that the command's options ask for.
import { X509Certificate } from "node:crypto";
import { lookup } from "node:dns/promises";
import { once } from "node:events";
import { readFile } from "node:fs/promises";
import { createServer, type Server } from "node:http";
import { createServer as createSecureServer } from "node:https";
import { type AddressInfo, isIP, isIPv6 } from "node:net";
import { networkInterfaces } from "node:os";
import { codeOf, messageOf, SleepyError } from "#kernel/api";
import type { CommandInput } from "#kernel/contracts/commands";

/** Fixed, because a browser keeps its token for one port. */
const DEFAULT_PORT = "7533";
const TIMEOUTS = { headersTimeout: 15_000, requestTimeout: 60_000, handshakeTimeout: 15_000 };

export interface Listening {
  server: Server;
  /** Where a browser finds it. */
  address: URL;
  isLoopback: boolean;
  certificate?: X509Certificate;
}

export const isLoopback = (address: string): boolean => /^(127(\.\d+){3}|::1)$/.test(address);

function usageError(problem: string, next: string): SleepyError {
  return new SleepyError({ code: "usage.web-option", problem, next });
}

async function newServer(certFile?: string, keyFile?: string): Promise<Pick<Listening, "server" | "certificate">> {
  if (certFile === undefined && keyFile === undefined) return { server: createServer(TIMEOUTS) };
  if (!certFile || !keyFile)
    throw usageError("HTTPS needs a certificate and its private key.", "Pass both --cert FILE and --key FILE.");
  try {
    const [cert, key] = await Promise.all([readFile(certFile), readFile(keyFile)]);
    const certificate = new X509Certificate(cert);
    return { server: createSecureServer({ ...TIMEOUTS, cert, key }), certificate };
  } catch (error) {
    throw usageError(
      `The certificate and key cannot be used: ${messageOf(error)}.`,
      "Pass two PEM files that belong together. The key must have no passphrase.",
    );
  }
}

/** A browser accepts a certificate only under one of its names, and cannot open "all addresses". */
function nameToOpen(host: string, certificate?: X509Certificate): string {
  const names = Array.from(certificate?.subjectAltName?.matchAll(/DNS:([\w.-]+)(?=,|$)/g) ?? [], ([, name]) => name);
  const isCovered = !certificate || (isIP(host) ? certificate.checkIP(host) : certificate.checkHost(host));
  if (!isCovered && names[0]) return names[0];
  if (host !== "0.0.0.0" && host !== "::") return isIPv6(host) ? `[${host}]` : host;
  const own = Object.values(networkInterfaces()).flat();
  return own.find((each) => each?.family === "IPv4" && !each.internal)?.address ?? "127.0.0.1";
}

export async function listen(options: CommandInput["options"]): Promise<Listening> {
  const { port = DEFAULT_PORT, host = "127.0.0.1", cert, key } = options as Partial<Record<string, string>>;
  if (!/^\d+$/.test(port) || Number(port) > 65_535)
    throw usageError(`"${port}" is not a port.`, "Pass a number up to 65535, or 0 for any free port.");
  const found = host && (await lookup(host).catch(() => undefined));
  if (!found) throw usageError(`The host "${host}" was not found.`, "Pass a name or an address of this computer.");
  const { server, certificate } = await newServer(cert, key);
  if (!isLoopback(found.address) && !certificate && !options["allow-http"])
    throw new SleepyError({
      code: "usage.web-needs-tls",
      problem: `Other computers can reach ${host}. Without TLS, anyone on the network could read your token and your code.`,
      next: "Pass --cert and --key. If the network is encrypted already, as a VPN is, pass --allow-http.",
    });
  await once(server.listen(Number(port), found.address), "listening").catch((error: unknown) => {
    const isTaken = codeOf(error) === "EADDRINUSE";
    throw new SleepyError({
      code: "web.cannot-listen",
      problem: isTaken ? `Port ${port} is in use.` : `SleepyCode cannot listen on ${host}: ${messageOf(error)}.`,
      next: isTaken ? "Stop the program that uses it, or pass another --port." : "Check --host and --port.",
    });
  });
  const place = `${nameToOpen(host, certificate)}:${(server.address() as AddressInfo).port}`;
  const address = new URL(`${certificate ? "https" : "http"}://${place}/`);
  return { server, address, isLoopback: isLoopback(found.address), certificate };
}
