import { join } from "node:path";
import { ifPresent, readText, saveFile, SleepyError } from "#kernel/api";
import type { SecretStore } from "#kernel/contracts/secrets";

const VERSION = 1;
const OWNER_ONLY = 0o600;

export class SecretsFile implements SecretStore {
  private readonly path: string;

  constructor(home: string) {
    this.path = join(home, "credentials.json");
  }

  async get(name: string): Promise<string | undefined> {
    return this.read().get(name);
  }

  async set(name: string, value: string): Promise<void> {
    await this.write(this.read().set(name, value));
  }

  async delete(name: string): Promise<void> {
    const secrets = this.read();
    if (secrets.delete(name)) await this.write(secrets);
  }

  private read(): Map<string, string> {
    const text = ifPresent(() => readText(this.path));
    if (!text?.trim()) return new Map();
    let stored: { version?: number; secrets?: Record<string, string> } | null;
    try {
      stored = JSON.parse(text) as typeof stored;
    } catch {
      // The parser's message would quote the keys.
      throw this.unreadable("is not valid JSON");
    }
    if (stored?.version !== VERSION) throw this.unreadable(`is not in format version ${VERSION}`);
    return new Map(Object.entries(stored.secrets ?? {}));
  }

  private write(secrets: Map<string, string>): Promise<void> {
    const text = JSON.stringify({ version: VERSION, secrets: Object.fromEntries(secrets) }, null, 2);
    return saveFile(this.path, `${text}\n`, OWNER_ONLY);
  }

  private unreadable(why: string): SleepyError {
    return new SleepyError({
      code: "config.credentials",
      problem: `${this.path} ${why}.`,
      next: 'Mend it, or delete it and run "sleepycode login".',
    });
  }
}
