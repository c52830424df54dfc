// Turns other products' ways of limiting an agent into ours. An agent with a limit that cannot be converted is not loaded.
import { DocumentError, fold, isRecord } from "#kernel/api";
import type { AgentFile, AgentRule } from "#kernel/contracts/agents";
import type { MarkdownFile } from "#kernel/contracts/front-matter";
import { EDITING, RUNNING } from "#kernel/contracts/tool-names";
import { oursFor } from "./tool-names.ts";

const LIMIT_KEYS = [
  "tools",
  "allowedTools",
  "disallowedTools",
  "permission",
  "permissions",
  "permissionMode",
  "agents",
  "hooks",
  "maxTurns",
  "steps",
  "maxSteps",
  "editPaths",
  "approval",
  "maxCost",
  "disable",
].map(fold);
const MODES: Record<string, AgentFile["approval"]> = {
  default: "ask",
  manual: "ask",
  dontask: "ask",
  plan: "ask",
  acceptedits: "auto-edits",
  auto: "auto-edits",
};
/** Guards that SleepyCode has on for every agent. */
const ALWAYS_ON = new Set(["doomloop"]);

export class Limits {
  private readonly rules: AgentRule[] = [];
  private readonly disallowed: string[] = [];

  constructor(private readonly file: MarkdownFile) {}

  read(): AgentFile {
    const { file } = this;
    const lost = file.unreadable.find((key) => LIMIT_KEYS.includes(fold(key)));
    if (lost) this.refuse(lost, "cannot be read. Fix its YAML");
    if (JSON.stringify(file.get("hooks") ?? {}).includes("PreToolUse"))
      this.refuse(
        "hooks",
        "has PreToolUse hooks, which SleepyCode does not support in an agent file. Move them to hooks.json",
      );
    const tools = this.tools(file.get("tools") === undefined ? "allowedTools" : "tools");
    for (const written of this.names("disallowedTools") ?? []) this.limit(written, "deny");
    for (const key of ["permission", "permissions"]) this.permissions(key);
    const mode = fold(file.text("permissionMode") ?? "");
    if (mode === "plan") this.disallowed.push(...EDITING, ...RUNNING, "mcp__*", "git_commit", "git_branch", "git_push");
    const steps = file.get("maxTurns") ?? file.get("steps") ?? file.get("maxSteps");
    return {
      ...tools,
      disallowedTools: this.disallowed.length ? this.disallowed : undefined,
      rules: this.rules.length ? this.rules : undefined,
      approval: (file.text("approval") as AgentFile["approval"]) ?? MODES[mode],
      editPaths: mode === "plan" ? [] : this.names("editPaths"),
      subagents: this.names("agents"),
      maxSteps: steps ? Number(steps) : undefined,
      maxCost: file.get("maxCost") as number | undefined,
    };
  }

  private refuse(key: string, because: string): never {
    throw new DocumentError(
      `The agent is not loaded, because its restriction "${key}" ${because}.`,
      this.file.lineOf(key),
    );
  }

  /** A list, or names separated by commas or spaces outside brackets. */
  private names(key: string): string[] | undefined {
    const value = this.file.get(key);
    if (value === undefined || value === null) return undefined;
    if (typeof value === "string") return value.match(/(?:[^\s,(]|\([^)]*\))+/g) ?? [];
    if (Array.isArray(value) && value.every((each) => typeof each === "string"))
      return value.map((each) => each.trim());
    return this.refuse(key, "is not a list of names");
  }

  private tools(key: string): Pick<AgentFile, "tools" | "writtenTools"> {
    const value = this.file.get(key);
    if (isRecord(value)) {
      // In opencode's map, unlisted tools stay on. If some are listed as on, only those are used.
      const entries = Object.entries(value);
      if (entries.some(([, on]) => typeof on !== "boolean")) this.refuse(key, "has a value that is not true or false");
      const on = entries.flatMap(([name, isOn]) => (isOn ? [name] : []));
      const isOpen = !on.length && value["*"] !== false;
      for (const [name, isOn] of entries) if (!isOn && name !== "*") this.limit(name, "deny");
      return isOpen ? {} : { tools: [...new Set(on.flatMap(oursFor))], writtenTools: on };
    }
    const written = this.names(key);
    if (!written) return {};
    const bare = written.filter((name) => !name.includes("(")).flatMap(oursFor);
    const scoped = written.filter(
      (name) => name.includes("(") && !oursFor(nameOf(name)).every((tool) => bare.includes(tool)),
    );
    const scopedTools = [...new Set(scoped.flatMap((name) => oursFor(nameOf(name))))];
    if (scopedTools.length) this.rules.push({ tools: scopedTools, action: "deny" });
    for (const name of scoped) this.limit(name, "allow");
    return { tools: [...new Set([...bare, ...scopedTools])], writtenTools: written };
  }

  /** `Bash`, or `Bash(git diff:*)` for some of its calls. */
  private limit(written: string, action: AgentRule["action"]): void {
    const [name, scope] = [nameOf(written), /\((.*)\)/s.exec(written)?.[1]];
    const tools = [...oursFor(name)];
    if (!scope) return void this.disallowed.push(...tools);
    for (const part of tools.includes("spawn_subagents") ? scope.split(",") : [scope]) {
      const host = /^domain:(.+)/.exec(part)?.[1];
      const matches = host
        ? ["http", "https"].flatMap((scheme) => [`${scheme}://${host}/*`, `${scheme}://${host}:*`])
        : [
            part
              .trim()
              .replace(/:\*$/, " *")
              .replace(/^\.?\/+/, "")
              .replaceAll("**/", "*"),
          ];
      this.rules.push(...matches.map((match) => ({ tools, match, action })));
    }
  }

  private permissions(key: string): void {
    const value = this.file.get(key);
    if (value === undefined || value === null) return;
    for (const [name, setting] of isRecord(value) ? Object.entries(value) : [["*", value] as const]) {
      if (ALWAYS_ON.has(fold(name))) continue;
      // File tools never leave the workspace, but a command can.
      const isOutside = fold(name) === "externaldirectory";
      const tools = [...(isOutside ? RUNNING : oursFor(name))];
      for (const [match, action] of isRecord(setting) ? Object.entries(setting) : [["*", setting] as const]) {
        if (action !== "allow" && action !== "ask" && action !== "deny")
          this.refuse(key, `sets "${name}" to a value that is not allow, ask or deny`);
        if (!isOutside) this.rules.push({ tools, match, action });
        else if (action !== "allow") this.rules.unshift({ tools, action: "ask" });
      }
    }
  }
}

const nameOf = (written: string): string => written.replace(/\(.*/s, "");
