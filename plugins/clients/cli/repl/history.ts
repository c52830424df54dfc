import fs from "node:fs";
import { dirname, join } from "node:path";
import { isRecord, saveFile } from "#kernel/api";
import type { Workspace } from "#kernel/contracts/kernel";
import { REDACTION, redacted } from "#kernel/contracts/redaction";

const VERSION = 1;
const KEPT_ENTRIES = 1000;
const LONGEST_STORED = 10_000;
/** A command with no arguments is quicker to complete than to find, and /exit would always be the newest entry. */
const BARE_COMMAND = /^\/\S+$/;

function textOf(line: string): string[] {
  try {
    const entry: unknown = JSON.parse(line);
    return isRecord(entry) && entry.version === VERSION && typeof entry.text === "string" ? [entry.text] : [];
  } catch {
    return [];
  }
}

/** What was typed in this folder. Each entry is a line of one file, so that several chats can add to it at once. */
export class History {
  /** Settles when all that was stored is in the file. */
  saving: Promise<void> = Promise.resolve();
  private readonly texts = new Set<string>();
  private readonly path: string;

  constructor(
    home: string,
    private readonly workspace: Workspace,
  ) {
    this.path = join(home, "history", `${workspace.key}.jsonl`);
    for (const text of this.storedLines().flatMap(textOf)) this.add(text);
  }

  /** Oldest first. */
  get entries(): string[] {
    return [...this.texts];
  }

  /** For this chat only. */
  add(text: string): void {
    this.texts.delete(text);
    this.texts.add(text);
  }

  store(text: string): void {
    if (!text || text.length > LONGEST_STORED || BARE_COMMAND.test(text)) return;
    // A home folder that cannot be written is reported by the run, and must not cost the message.
    this.saving = this.saving.then(() => this.append(text)).catch(() => {});
  }

  private async append(text: string): Promise<void> {
    if (!(await this.isFreeOfSecrets(text))) return;
    fs.mkdirSync(dirname(this.path), { recursive: true, mode: 0o700 });
    // The line break comes first, so that an entry that a crash cut short does not spoil the next.
    fs.appendFileSync(this.path, `\n${JSON.stringify({ version: VERSION, text })}`, { mode: 0o600 });
    const lines = this.storedLines();
    if (lines.length > 2 * KEPT_ENTRIES) await saveFile(this.path, lines.slice(-KEPT_ENTRIES).join("\n"), 0o600);
  }

  private async isFreeOfSecrets(text: string): Promise<boolean> {
    const scope = await this.workspace.openRun();
    try {
      const redaction = await scope.find(REDACTION);
      redaction?.scan?.();
      return redaction !== undefined && redacted(text, redaction) === text;
    } finally {
      await scope.dispose();
    }
  }

  private storedLines(): string[] {
    try {
      return new TextDecoder().decode(fs.readFileSync(this.path)).split("\n");
    } catch {
      return [];
    }
  }
}
