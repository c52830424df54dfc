// One of Claude Code's permission rules. An allowance never grows on the way, though a restriction may.
import { CLAUDE_TOOLS, EDITING, READING, RUNNING } from "#kernel/contracts/tool-names";
import type { Destination } from "./destination.ts";

export const KINDS = ["deny", "ask", "allow"] as const;
const ACTIONS = { deny: "block", ask: "ask", allow: "allow" } as const;
const WRITERS = new Set(["Edit", "Write", "MultiEdit"]);
const NO_COUNTERPART = "SleepyCode has no matching rule, so it is ignored.";

/** Where a rule goes: into the user's files, or straight into force. */
export type RuleTarget = Pick<Destination, "layer" | "add" | "addRule" | "close">;

interface Rule {
  to: RuleTarget;
  source: string;
  kind: (typeof KINDS)[number];
  text: string;
}

export async function importRule(to: Destination, source: string, kind: Rule["kind"], text: string): Promise<void> {
  const reason = await carryRule({ to, source, kind, text });
  if (reason) to.around.plan.leftOut.push({ source, name: `${kind} ${text}`, reason, restriction: kind !== "allow" });
}

/** Gives the reason if it cannot. */
export async function carryRule(rule: Rule): Promise<string | undefined> {
  const { to, source, kind, text } = rule;
  const [, tool = "", specifier = "*"] = /^([\w*-]+)(?:\((.+)\))?$/s.exec(text) ?? [];
  const tools = toolsOf(tool, kind);
  if (!tools.length) return NO_COUNTERPART;
  const [, domain] = tool === "WebFetch" ? (/^domain:(?:\*\.)?([^*]+)$/.exec(specifier) ?? []) : [];
  if (specifier === "*") await to.add(source, ["permissions", kind], tools, kind === "allow" ? "loosens" : "tightens");
  else if (tool === "Bash") return carryCommand(rule, specifier);
  else if (tool === "Read" || WRITERS.has(tool)) return carryPath(rule, tool, tools, specifier);
  else if (domain && kind === "deny") await to.add(source, ["hostDenylist"], [domain], "tightens");
  else if (domain && kind === "ask") to.addRule(source, text, ACTIONS[kind], { tools, contains: domain });
  else return NO_COUNTERPART;
  return undefined;
}

function toolsOf(tool: string, kind: Rule["kind"]): string[] {
  if (tool.startsWith("mcp__")) {
    const [, server = "", name] = tool.split("__");
    if (server.includes("*")) return kind === "allow" ? [] : [tool];
    return [name ? tool : `mcp__${server}__*`];
  }
  if (kind === "allow" && tool === "NotebookEdit") return [];
  if (kind !== "allow" && tool === "Read") return [...READING];
  const named = Object.hasOwn(CLAUDE_TOOLS, tool) ? CLAUDE_TOOLS[tool] : undefined;
  // Claude Code's Edit rules cover all of its tools that write.
  const tools = tool === "Edit" ? EDITING : (named ?? []);
  return tools.filter((name) => kind !== "allow" || name !== "delete_file");
}

async function carryCommand({ to, source, kind, text }: Rule, specifier: string): Promise<string | undefined> {
  const words = specifier.replace(/(:| +)\*$/, "").trim();
  if (!words) return NO_COUNTERPART;
  const [longestPart] = words.split(/ *\* */).sort((a, b) => b.length - a.length);
  if (kind === "deny") await to.add(source, ["commandDenylist"], [words], "tightens");
  else if (kind === "ask") to.addRule(source, text, "ask", { tools: [...RUNNING], contains: longestPart });
  else if (/[*;&|<>$`]/.test(words)) return "trustedCommands takes only the leading words of one command.";
  else if (words === specifier.trim())
    return "It allows that exact command, and trustedCommands would allow further arguments too.";
  else await to.add(source, ["trustedCommands"], [words], "loosens");
  return undefined;
}

function carryPath(
  { to, source, kind, text }: Rule,
  tool: string,
  tools: string[],
  pattern: string,
): string | undefined {
  // One slash starts at the settings file, which for the user's is outside the workspace too.
  if (/^(~|\/\/|\.\.\/|!)/.test(pattern) || (to.layer === "user" && pattern.startsWith("/")))
    return "Rules here name paths inside the workspace, and file tools cannot leave it.";
  if (tool === "Read" && kind === "allow") return "Reading the workspace needs no approval.";
  if (tool === "Read" && kind === "deny" && to.layer === "workspace") {
    to.close(source, pattern.replace(/^\.\//, "/"));
    return undefined;
  }
  to.addRule(source, text, ACTIONS[kind], { tools, paths: [pattern] });
  return tool === "Read"
    ? "Carried in part: a search of the folder above still reads them. List them in .sleepycodeignore."
    : undefined;
}
