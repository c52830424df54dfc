// Each name in use has a file with its socket's address and a key. The extension marks the file as a credential.
import { randomBytes } from "node:crypto";
import { mkdirSync, readdirSync, readFileSync, renameSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { basename, join } from "node:path";
import { ifPresent } from "#kernel/api";

const EXTENSION = ".key";
const VERSION = 1;
/** The limit of macOS. Linux allows 107. */
const MAX_SOCKET_PATH_BYTES = 103;

export interface Address {
  socket: string;
  key: string;
}

export class Addresses {
  constructor(readonly folder: string) {}

  create(): Address {
    this.makeFolder();
    const [name, key] = [`sc-${randomBytes(6).toString("hex")}`, randomBytes(24).toString("hex")];
    if (process.platform === "win32") return { socket: `\\\\.\\pipe\\${name}`, key };
    const inHome = join(this.folder, name);
    return { socket: Buffer.byteLength(inHome) > MAX_SOCKET_PATH_BYTES ? join(tmpdir(), name) : inHome, key };
  }

  makeFolder(): void {
    mkdirSync(this.folder, { recursive: true, mode: 0o700 });
  }

  publish(name: string, address: Address): void {
    const left = this.read(name);
    if (left) this.remove(name, left);
    const path = this.pathOf(name);
    writeFileSync(`${path}.new`, JSON.stringify({ version: VERSION, ...address }), { mode: 0o600 });
    renameSync(`${path}.new`, path);
  }

  read(name: string): Address | undefined {
    try {
      const { version, socket, key } = JSON.parse(readFileSync(this.pathOf(name), "utf8")) as Record<string, unknown>;
      return version === VERSION && typeof socket === "string" && typeof key === "string" ? { socket, key } : undefined;
    } catch {
      return undefined;
    }
  }

  /** Leaves the file alone if another process has taken the name since. */
  remove(name: string, { socket, key }: Address): void {
    if (this.read(name)?.key === key) rmSync(this.pathOf(name), { force: true });
    if (process.platform !== "win32") rmSync(socket, { force: true });
  }

  names(): string[] {
    const files = ifPresent(() => readdirSync(this.folder)) ?? [];
    return files.filter((file) => file.endsWith(EXTENSION)).map((file) => basename(file, EXTENSION));
  }

  private pathOf(name: string): string {
    return join(this.folder, encodeURIComponent(name) + EXTENSION);
  }
}
