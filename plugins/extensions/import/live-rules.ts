// Claude Code's deny and ask rules apply where they are, with no import and no trust, because they only restrict.
import { homedir } from "node:os";
import { join } from "node:path";
import { type Document, isRecord, messageOf, parseJsonc } from "#kernel/api";
import type { FileReading } from "#kernel/contracts/kernel";
import { convertRule, type RuleTarget } from "./claude-rules.ts";

type Reading = Required<Omit<FileReading, "lines">>;

/** A rule becomes a setting where there is one for it, and otherwise a hook. */
export async function readLiveRules(text: string, path: string): Promise<{ settings: Reading; hooks: Reading }> {
  const [settings, hooks]: [Reading, Reading] = [
    { items: [], problems: [] },
    { items: [], problems: [] },
  ];
  const warn = (message: string, line?: number): void =>
    void settings.problems.push({ line, message, severity: "warning" });
  let document: Document;
  try {
    document = await parseJsonc(text);
  } catch (error) {
    const message = `This file has deny or ask rules, and it cannot be read. ${messageOf(error)}`;
    if (/\b(?:deny|ask)\W?\s*:/.test(text)) settings.problems.push({ message, severity: "error" });
    return { settings, hooks };
  }
  const permissions = isRecord(document.value) ? document.value.permissions : undefined;
  const isUsers = path === join(homedir(), ".claude", "settings.json");
  for (const kind of ["deny", "ask"] as const) {
    const rules: unknown[] = isRecord(permissions) ? [permissions[kind] ?? []].flat() : [];
    for (const [index, rule] of rules.map((each) => String(each).trim()).entries()) {
      const name = `${kind} ${rule}`;
      const set = (keys: string[], entries: readonly string[]): void =>
        void settings.items.push({
          name,
          settings: keys.reduceRight<unknown>((nested, key) => ({ [key]: nested }), entries),
        });
      const to: RuleTarget = {
        // A setting can protect files in every folder, so only a path that starts at the user's file is out of reach.
        layer: isUsers && rule.includes("(/") ? "user" : "workspace",
        add: async (_, keys, entries) => set(keys, entries),
        protect: (_, pattern) => set(["pathDenylist"], [pattern]),
        addRule: (_, __, action, match) =>
          void hooks.items.push({ name, on: "before-tool", match, action, message: `The rule is in ${path}.` }),
      };
      const reason = await convertRule({ to, source: path, kind, text: rule });
      const line = document.lineOf(["permissions", kind, String(index)]);
      if (reason) warn(`SleepyCode cannot fully apply the rule "${name}". ${reason}`, line);
    }
  }
  return { settings, hooks };
}
