import { readFile } from "node:fs/promises";
import { join } from "node:path";
import { isRecord, saveFile, SleepyError } from "#kernel/api";
import type { Host } from "#kernel/contracts/kernel";
import type { Settings } from "#kernel/contracts/settings";
import { routeTo } from "./routes.ts";

export const webFolder = ({ home }: Host): string => join(home, "web");
const addressFile = (host: Host): string => join(webFolder(host), "address.json");

/** Where other devices reach the server, if the user has said so. It ends with a slash. */
export function publicAddress(settings: Settings): URL | undefined {
  const address = settings.get("webClientUrl");
  if (!address) return undefined;
  if (URL.canParse(address)) return new URL(address.replace(/\/?$/, "/"));
  throw new SleepyError({
    code: "usage.web-address",
    problem: `The setting "webClientUrl" is not a valid address: ${address}`,
    next: "Set it to an address such as https://desk.example.com.",
  });
}

export function rememberAddress(host: Host, address: URL): Promise<void> {
  return saveFile(addressFile(host), JSON.stringify({ version: 1, address: address.href }), 0o600);
}

async function lastAddress(host: Host): Promise<string | undefined> {
  try {
    const stored: unknown = JSON.parse(await readFile(addressFile(host), "utf8"));
    return isRecord(stored) && stored.version === 1 && typeof stored.address === "string" ? stored.address : undefined;
  } catch {
    // The next start of the server writes it again.
    return undefined;
  }
}

export async function linkTo(host: Host, threadId: string): Promise<string | undefined> {
  const address = publicAddress(host.settings)?.href ?? (await lastAddress(host));
  return address && address + routeTo("runs", threadId);
}
