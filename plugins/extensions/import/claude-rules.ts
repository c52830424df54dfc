// One of Claude Code's permission rules. Converting never widens an allow rule, though it may widen a restriction.
import { CLAUDE_TOOLS, EDITING, READING, RUNNING } from "#kernel/contracts/tool-names";
import type { Destination } from "./destination.ts";

export const KINDS = ["deny", "ask", "allow"] as const;
const ACTIONS = { deny: "block", ask: "ask", allow: "allow" } as const;
const WRITERS = new Set(["Edit", "Write", "MultiEdit"]);
const NO_COUNTERPART = "SleepyCode has no equivalent rule, so this rule is ignored.";

/** Where a rule goes: into the user's files, or straight into the running policy. */
export type RuleTarget = Pick<Destination, "layer" | "add" | "addRule" | "protect">;

interface Rule {
  to: RuleTarget;
  source: string;
  kind: (typeof KINDS)[number];
  text: string;
}

export async function importRule(to: Destination, source: string, kind: Rule["kind"], text: string): Promise<void> {
  const reason = await convertRule({ to, source, kind, text });
  if (reason) to.context.plan.leftOut.push({ source, name: `${kind} ${text}`, reason, restriction: kind !== "allow" });
}

/** Returns the reason if the rule cannot be converted. */
export async function convertRule(rule: Rule): Promise<string | undefined> {
  const { to, source, kind, text } = rule;
  const [, tool = "", specifier = "*"] = /^([\w*-]+)(?:\((.+)\))?$/s.exec(text) ?? [];
  const tools = toolsOf(tool, kind);
  if (!tools.length) return NO_COUNTERPART;
  const [, domain] = tool === "WebFetch" ? (/^domain:(?:\*\.)?([^*]+)$/.exec(specifier) ?? []) : [];
  if (specifier === "*") await to.add(source, ["permissions", kind], tools, kind === "allow" ? "loosens" : "tightens");
  else if (tool === "Bash") return convertCommand(rule, specifier);
  else if (tool === "Read" || WRITERS.has(tool)) return convertPath(rule, tool, tools, specifier);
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
  return tools.filter((name) => kind !== "allow" || (name !== "delete_file" && name !== "move_file"));
}

async function convertCommand({ to, source, kind, text }: Rule, specifier: string): Promise<string | undefined> {
  const words = specifier.replace(/(:| +)\*$/, "").trim();
  if (!words) return NO_COUNTERPART;
  const [longestPart] = words.split(/ *\* */).sort((a, b) => b.length - a.length);
  if (kind === "deny") await to.add(source, ["commandDenylist"], [words], "tightens");
  else if (kind === "ask") to.addRule(source, text, "ask", { tools: [...RUNNING], contains: longestPart });
  else if (/[*;&|<>$`]/.test(words)) return "trustedCommands takes only the leading words of one command.";
  else if (words === specifier.trim())
    return "The rule allows only that exact command, but trustedCommands would also allow extra arguments.";
  else await to.add(source, ["trustedCommands"], [words], "loosens");
  return undefined;
}

function convertPath(
  { to, source, kind, text }: Rule,
  tool: string,
  tools: string[],
  pattern: string,
): string | undefined {
  // One slash starts at the settings file, which for the user's is outside the workspace too.
  if (/^(~|\/\/|\.\.\/|!)/.test(pattern) || (to.layer === "user" && pattern.startsWith("/")))
    return "SleepyCode rules apply only to paths inside the workspace, because file tools cannot leave it.";
  if (tool === "Read" && kind === "allow") return "Reading the workspace needs no approval.";
  if (tool === "Read" && kind === "deny" && to.layer === "workspace") {
    to.protect(source, pattern.replace(/^\.\//, "/"));
    return undefined;
  }
  to.addRule(source, text, ACTIONS[kind], { tools, paths: [pattern] });
  return tool === "Read"
    ? "Only partly applied: a search of the parent folder can still read these files. Add them to .sleepycodeignore."
    : undefined;
}
