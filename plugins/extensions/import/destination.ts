import { existsSync } from "node:fs";
import { join } from "node:path";
import { isDeepStrictEqual } from "node:util";
import { applyEdits, modify } from "jsonc-parser";
import { stringify } from "yaml";
import { contentHash, fold, ifPresent, isRecord, readText, saveFile } from "#kernel/api";
import type { Hook } from "#kernel/contracts/hooks";
import type { Host, Workspace } from "#kernel/contracts/kernel";
import { MCP } from "#kernel/contracts/mcp";
import { type Change, type Plan, type Values } from "./plan.ts";

type Effect = Change["effect"];

export interface ImportContext {
  plan: Plan;
  host: Host;
  workspace: Workspace;
}

const spelledIn = (values: unknown, key: string): string =>
  Object.keys(isRecord(values) ? values : {}).find((name) => fold(name.replace(/^sleepycode\./i, "")) === fold(key)) ??
  key;

/** The SleepyCode home folder or the workspace's `.sleepycode`, as it will be once the changes planned so far are made. */
export class Destination {
  readonly folder: string;
  private readonly files = new Map<string, Values>();

  constructor(
    readonly context: ImportContext,
    readonly layer: "user" | "workspace",
  ) {
    this.folder = layer === "user" ? context.host.home : join(context.workspace.configRoot, ".sleepycode");
  }

  /** A value that is there already stays. */
  async set(source: string, keys: string[], value: unknown, effect: Effect = "neutral"): Promise<void> {
    const { plan, host, workspace } = this.context;
    const [name, [key = "", ...inner]] = [keys.join("."), keys];
    const schema = workspace.settings.schemas[key];
    const whole = inner.reduceRight((nested, each) => ({ [each]: nested }), value);
    const [violation] = schema
      ? await host.validate(schema, whole)
      : [{ message: "The plugin that has this setting is disabled." }];
    if (violation) return void plan.leftOut.push({ source, name, reason: violation.message });
    const slot = await this.slot("settings.json", keys);
    if (isDeepStrictEqual(slot.value, value)) return;
    if (slot.value !== undefined) {
      const reason = `This setting is already ${JSON.stringify(slot.value)}, and was not changed.`;
      return void plan.leftOut.push({
        source,
        name: `${name}: ${JSON.stringify(value)}`,
        reason,
        restriction: effect === "tightens",
      });
    }
    slot.put(value);
    const apply = (): Promise<void> => workspace.saveSetting(slot.keys, value, this.layer);
    plan.changes.push({ source, path: slot.path, effect, description: `${name}: ${JSON.stringify(value)}`, apply });
  }

  async add(source: string, keys: string[], entries: readonly string[], effect: Effect): Promise<void> {
    const { plan, workspace } = this.context;
    const slot = await this.slot("settings.json", keys);
    const present = plan.strings(slot.path, keys.join("."), slot.value);
    const fresh = [...new Set(entries)].filter((entry) => !present.includes(entry));
    if (!fresh.length) return;
    const list = [...present, ...fresh];
    slot.put(list);
    const description = `${keys.join(".")} + ${fresh.map((entry) => JSON.stringify(entry)).join(", ")}`;
    plan.changes.push({
      source,
      path: slot.path,
      effect,
      description,
      apply: () => workspace.saveSetting(slot.keys, list, this.layer),
    });
  }

  async addHook(source: string, event: string, command: string): Promise<void> {
    const slot = await this.slot("hooks.json", [event]);
    const list = this.context.plan.strings(slot.path, event, slot.value);
    if (list.includes(command)) return;
    const value = list.length ? [...list, command] : command;
    slot.put(value);
    this.write({ source, path: slot.path, effect: "runs", description: `hook ${event}: ${command}` }, (text) =>
      edited(text, slot.keys, value),
    );
  }

  addRule(source: string, rule: string, action: "allow" | "ask" | "block", match: Hook["match"]): void {
    const slug = rule
      .toLowerCase()
      .replace(/[^a-z\d]+/g, "-")
      .slice(0, 40)
      .replace(/-$/, "");
    const path = join(this.folder, "hooks", `${action}-${slug}-${contentHash(rule).slice(0, 6)}.yaml`);
    if (existsSync(path) || this.context.plan.changes.some((change) => change.path === path)) return;
    const effect = action === "allow" ? "loosens" : "tightens";
    this.write({ source, path, effect, description: `${action} ${rule}` }, () =>
      stringify({ on: "before-tool", match, action, message: `The imported rule ${rule}.` }),
    );
  }

  /** Protects files from tools, search and plain commands. */
  protect(source: string, pattern: string): void {
    const path = join(this.context.workspace.configRoot, ".sleepycodeignore");
    const description = `protect ${pattern}`;
    if (
      ifPresent(() => readText(path))
        ?.split(/\r?\n/)
        .includes(pattern)
    )
      return;
    if (this.context.plan.changes.some((change) => change.description === description)) return;
    this.write(
      { source, path, effect: "tightens", description },
      (text) => `${text.replace(/[^\n]$/, "$&\n")}${pattern}\n`,
    );
  }

  async addServer(source: string, name: string, entry: Values, secrets: Map<string, string>): Promise<void> {
    const { plan, workspace } = this.context;
    const keys = Object.keys(await this.file("mcp.json")).filter((key) => key !== "$schema");
    // The file may also be a bare map of servers.
    const holder = keys.length
      ? keys.filter((key) => ["mcpservers", "servers"].includes(fold(key))).slice(0, 1)
      : ["mcpServers"];
    const slot = await this.slot("mcp.json", [...holder, name]);
    if (isDeepStrictEqual(slot.value, entry)) return;
    if (slot.value !== undefined)
      return void plan.leftOut.push({
        source,
        name: `MCP server ${name}`,
        reason: "A server with that name already exists, and was not changed.",
      });
    slot.put(entry);
    const stored = secrets.size ? ` (${secrets.size} moved to the secret store)` : "";
    this.write(
      { source, path: slot.path, effect: "runs", description: `MCP server ${name}: ${JSON.stringify(entry)}${stored}` },
      async (text) => {
        for (const [id, value] of secrets)
          await (await workspace.get(MCP)).storeInput(slot.path, { ...entry, name }, id, value);
        return edited(text, slot.keys, entry);
      },
    );
  }

  private write(change: Omit<Change, "apply">, rewrite: (text: string) => string | Promise<string>): void {
    const { path } = change;
    const { trust } = this.context.workspace;
    const apply = async (): Promise<void> => {
      // The user has seen this change, but not what someone else may have put in the file.
      const consented = this.layer === "workspace" && trust.trusted && (!existsSync(path) || trust.allows(path));
      await saveFile(path, await rewrite(ifPresent(() => readText(path)) ?? ""));
      if (consented) await trust.consent([path]);
    };
    this.context.plan.changes.push({ ...change, apply });
  }

  private async file(name: string): Promise<Values> {
    const values = this.files.get(name) ?? (await this.context.plan.read(join(this.folder, name)));
    this.files.set(name, values);
    return values;
  }

  /** A place in a file, with its keys as the file spells them. */
  private async slot(
    name: string,
    wanted: string[],
  ): Promise<{ path: string; keys: string[]; value: unknown; put(value: unknown): void }> {
    const path = join(this.folder, name);
    let holder = await this.file(name);
    const keys: string[] = [];
    for (const each of wanted.slice(0, -1)) {
      const key = spelledIn(holder, each);
      keys.push(key);
      holder = holder[key] = this.context.plan.map(path, key, holder[key]);
    }
    const last = spelledIn(holder, wanted.at(-1) ?? "");
    const value = Object.hasOwn(holder, last) ? holder[last] : undefined;
    return { path, keys: [...keys, last], value, put: (next) => void (holder[last] = next) };
  }
}

function edited(text: string, keys: string[], value: unknown): string {
  const before = text.trim() ? text : "{}\n";
  return applyEdits(before, modify(before, keys, value, { formattingOptions: { insertSpaces: true, tabSize: 2 } }));
}
