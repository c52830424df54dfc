import { createHash, randomBytes } from "node:crypto";
import { mkdirSync, readFileSync, watch } from "node:fs";
import { join } from "node:path";
import { ifPresent, isRecord, saveFile, SleepyError } from "#kernel/api";
import type { Host } from "#kernel/contracts/kernel";
import { LOCKS } from "#kernel/contracts/locks";
import type { Undo } from "#kernel/contracts/tokens";
import { webFolder } from "./addresses.ts";

const LOCK_WAIT_MS = 5000;
const HOUR_MS = 3_600_000;
/** Each start prints a token, and most are never used. They would stay valid in a terminal's history. */
const UNUSED_MS = 7 * 24 * HOUR_MS;

export interface StoredToken {
  /** Names it in commands. It is not a part of the secret. */
  id: string;
  hash: string;
  createdAt: number;
  /** To the hour. */
  usedAt?: number;
}

/** A token is 256 random bits, so it needs no salt, and the time that a comparison of hashes takes tells nothing. */
const hashOf = (secret: string): string => createHash("sha256").update(secret).digest("hex");

const isToken = (value: unknown): value is StoredToken =>
  isRecord(value) &&
  typeof value.id === "string" &&
  typeof value.hash === "string" &&
  typeof value.createdAt === "number";

function parsed(text: string): StoredToken[] | undefined {
  try {
    const { version, tokens } = JSON.parse(text) as Record<string, unknown>;
    return version === 1 && Array.isArray(tokens) && tokens.every(isToken) ? tokens : undefined;
  } catch {
    return undefined;
  }
}

/** The file is read for each question, so what another process has revoked is never accepted. */
export class Tokens {
  private readonly folder: string;
  private readonly path: string;

  constructor(private readonly host: Host) {
    this.folder = webFolder(host);
    this.path = join(this.folder, "tokens.json");
  }

  list(): StoredToken[] {
    const text = ifPresent(() => readFileSync(this.path, "utf8"));
    const tokens = text === undefined ? [] : parsed(text);
    if (tokens) return tokens.filter(({ usedAt, createdAt }) => usedAt || Date.now() - createdAt < UNUSED_MS);
    throw new SleepyError({
      code: "web.tokens-unreadable",
      problem: `${this.path} is damaged, or was written by a newer version of SleepyCode.`,
      next: "Update SleepyCode, or delete the file and pair your devices again.",
    });
  }

  /** While the file cannot be read, no token is valid. */
  valid(): StoredToken[] {
    try {
      return this.list();
    } catch {
      return [];
    }
  }

  find(secret: string): StoredToken | undefined {
    const wanted = hashOf(secret);
    return this.valid().find(({ hash }) => hash === wanted);
  }

  async create(): Promise<{ id: string; secret: string }> {
    const [id, secret] = [randomBytes(4).toString("hex"), randomBytes(32).toString("base64url")];
    await this.change((tokens) => [...tokens, { id, hash: hashOf(secret), createdAt: Date.now() }]);
    return { id, secret };
  }

  async noteUse({ id, usedAt = 0 }: StoredToken): Promise<void> {
    if (Date.now() - usedAt < HOUR_MS) return;
    await this.change((tokens) => tokens.map((each) => (each.id === id ? { ...each, usedAt: Date.now() } : each)));
  }

  revoke(ids: string[]): Promise<void> {
    return this.change((tokens) => tokens.filter(({ id }) => !ids.includes(id)));
  }

  /** Where the folder cannot be watched, the listener is not called. */
  watch(listener: () => void): Undo {
    try {
      const watcher = watch(this.folder, listener).on("error", listener);
      return () => watcher.close();
    } catch {
      return () => undefined;
    }
  }

  private async change(changed: (tokens: StoredToken[]) => StoredToken[]): Promise<void> {
    mkdirSync(this.folder, { recursive: true, mode: 0o700 });
    const lock = await (await this.host.get(LOCKS)).acquire(join(this.folder, "lock"), LOCK_WAIT_MS);
    if ("holder" in lock)
      throw new SleepyError({
        code: "web.tokens-busy",
        problem: `Process ${lock.holder.pid} is changing the tokens.`,
        next: "Try again.",
      });
    try {
      await saveFile(this.path, JSON.stringify({ version: 1, tokens: changed(this.list()) }), 0o600);
    } finally {
      lock.release();
    }
  }
}
