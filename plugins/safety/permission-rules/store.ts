// Each rule is a file, so that processes need no lock. The file's modification time is when the rule was last used.
import fs from "node:fs";
import { join } from "node:path";
import { contentHash, folderKey, ifPresent, inject, injectable, isRecord, saveFile } from "#kernel/api";
import { HOST, type Host, WORKSPACE, type Workspace } from "#kernel/contracts/kernel";
import type { PermissionRule, PermissionRules, StoredRule } from "#kernel/contracts/permission-rules";

const VERSION = 1;
const RULE_FILE = /^([\da-f]{8})\.json$/;

@injectable()
export class RuleStore implements PermissionRules {
  private readonly folder: string;
  private readonly project: string;

  constructor(@inject(HOST) { home }: Host, @inject(WORKSPACE) { configRoot }: Workspace) {
    this.folder = join(home, "permissions", folderKey(configRoot));
    this.project = configRoot;
  }

  list(): StoredRule[] {
    const ids = (ifPresent(() => fs.readdirSync(this.folder)) ?? []).flatMap((name) => RULE_FILE.exec(name)?.[1] ?? []);
    return ids.flatMap((id) => this.read(id) ?? []).sort((a, b) => a.createdAt - b.createdAt);
  }

  async add(rules: PermissionRule[]): Promise<void> {
    for (const { kind, value, sandboxed } of rules) {
      const id = contentHash(kind, value, String(Boolean(sandboxed))).slice(0, 8);
      const record = { version: VERSION, project: this.project, kind, value, sandboxed, createdAt: Date.now() };
      await saveFile(this.pathOf(id), `${JSON.stringify(record)}\n`, 0o600);
    }
  }

  markUsed(rules: StoredRule[]): void {
    const now = new Date();
    for (const { id } of rules) ifPresent(() => fs.utimesSync(this.pathOf(id), now, now));
  }

  remove(rules: StoredRule[]): void {
    for (const { id } of rules) fs.rmSync(this.pathOf(id), { force: true });
  }

  watchedPaths(): string[] {
    return [this.folder];
  }

  private pathOf(id: string): string {
    return join(this.folder, `${id}.json`);
  }

  /** A rule that cannot be read allows nothing, so the user is asked again. */
  private read(id: string): StoredRule | undefined {
    try {
      const record: unknown = JSON.parse(fs.readFileSync(this.pathOf(id), "utf8"));
      if (!isRecord(record) || record.version !== VERSION || typeof record.value !== "string") return undefined;
      const { kind, value, sandboxed, createdAt } = record as unknown as StoredRule;
      return { id, kind, value, sandboxed, createdAt, lastUsedAt: Math.round(fs.statSync(this.pathOf(id)).mtimeMs) };
    } catch {
      return undefined;
    }
  }
}
