import { readFileSync, statSync } from "node:fs";
import { hostname, uptime } from "node:os";
import { codeOf, ifPresent } from "#kernel/api";
import type { LockHolder } from "#kernel/contracts/locks";

export const HEARTBEAT_MS = 20_000;
const SILENCE_MS = 90_000;

interface Claim extends LockHolder {
  /** Tells the claimant from a later process with the same id, where the system says when each started. */
  born: string;
}

/** A claim is an empty file whose name says everything, so that a crash cannot leave half of one. */
export function claimName(host: string): string {
  const nonce = Math.random().toString(36).slice(2);
  return [process.pid, birthOf(process.pid) ?? "", host, nonce, encodeURIComponent(hostname())].join("+");
}

export function parseClaim(name: string): Claim | undefined {
  const [pid = "", born = "", host = "", , machine] = name.split("+");
  return /^[1-9]\d*$/.test(pid) && machine !== undefined
    ? { pid: Number(pid), born, host, machine: decodeURIComponent(machine) }
    : undefined;
}

export function isAlive(claim: Claim, path: string): boolean {
  const silentMs = Date.now() - (ifPresent(() => statSync(path).mtimeMs) ?? 0);
  // Another machine's processes cannot be asked, so their heartbeat is checked instead.
  if (claim.machine !== hostname()) return silentMs < SILENCE_MS;
  if (claim.born) return birthOf(claim.pid) === claim.born;
  if (silentMs > uptime() * 1000) return false;
  try {
    return process.kill(claim.pid, 0);
  } catch (error) {
    return codeOf(error) === "EPERM";
  }
}

/** Linux only. Undefined for a process that has ended, even if its parent has not yet collected it. */
function birthOf(pid: number): string | undefined {
  try {
    const fields = readFileSync(`/proc/${pid}/stat`, "latin1")
      .replace(/^.*\) /s, "")
      .split(" ");
    return fields[0] === "Z" ? undefined : fields[19];
  } catch {
    return undefined;
  }
}
