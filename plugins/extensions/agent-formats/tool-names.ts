import { fold } from "#kernel/api";
import { CLAUDE_TOOLS, EDITING, READING, RUNNING } from "#kernel/contracts/tool-names";

const WEB = ["fetch_web", "web_search"];

/** Copilot's and opencode's names, as `fold` spells them. In both, `edit` covers every change to a file. */
const OTHERS: [string[], readonly string[]][] = [
  [["read", "readfile", "view", "notebookread"], ["read_file"]],
  [["search", "codebase", "searchresults"], READING],
  [
    ["usages", "lsp"],
    [...READING, "ide_usages", "ide_definition", "ide_symbols"],
  ],
  [
    ["filesearch", "list", "listdirectory"],
    ["search_files", "list_directory"],
  ],
  [["textsearch"], ["search_text"]],
  [["edit", "editfiles", "patch", "applypatch"], EDITING],
  [["new", "createfile", "createdirectory"], ["write_file"]],
  [["execute", "shell", "powershell", "terminal", "runcommands", "runinterminal", "terminalcommand"], RUNNING],
  [["runtests", "testfailure"], ["run_tests"]],
  [["runtasks", "runtask", "createandruntask"], ["run_task"]],
  [["problems"], ["ide_diagnostics"]],
  [["changes"], ["git_status", "git_diff"]],
  [["web"], WEB],
  [["fetch", "githubrepo"], ["fetch_web"]],
  [["browser", "opensimplebrowser", "playwright"], ["browser_*"]],
  [["customagent", "runsubagent"], ["spawn_subagents"]],
  [["todo", "todos", "todoread"], ["update_plan"]],
  [["question", "askquestions"], ["ask_user"]],
];
const BY_FOLDED = new Map<string, readonly string[]>([
  ...Object.entries(CLAUDE_TOOLS).map(([name, ours]) => [fold(name), ours] as const),
  ...OTHERS.flatMap(([names, ours]) => names.map((name) => [name, ours] as const)),
]);
const COPILOT_SETS = new Set([
  "read",
  "search",
  "edit",
  "execute",
  "web",
  "agent",
  "vscode",
  "runcommands",
  "runtasks",
  "browser",
]);

/** Our patterns for one written name. An unknown name is kept, so it matches only a tool with exactly that name. */
export function oursFor(written: string): readonly string[] {
  if (written === "*" || fold(written) === "all") return ["*"];
  const [set = "", ...path] = written.split("/");
  const member = path.at(-1);
  if (!member) return CLAUDE_TOOLS[written] ?? BY_FOLDED.get(fold(written)) ?? unknown(written);
  if (COPILOT_SETS.has(fold(set))) return BY_FOLDED.get(fold(member === "*" ? set : member)) ?? [];
  return [`mcp__${(path.at(-2) ?? set).replace(/[^\w-]/g, "_")}__${member}`];
}

function unknown(written: string): string[] {
  if (/^mcp__(?:(?!__).)+$/.test(written)) return [`${written}__*`];
  // opencode names an MCP server's tools server_tool.
  const [, server, tool] = /^([a-z\d-]+)_(.*\*)$/i.exec(written) ?? [];
  return server && server !== "mcp" ? [written, `mcp__${server}__${tool}`] : [written];
}

/** A model that another product refers to by its own alias or label becomes a tier, which works with any provider. */
export function tierFor(model: unknown): string | undefined {
  const name = [model].flat().find((each) => typeof each === "string") ?? "";
  if (/^(?:light|medium|heavy)$/.test(name) || /^[\w.-]+\/\S+$/.test(name)) return name;
  if (/haiku|\bmini\b|flash|nano/i.test(name)) return "light";
  return /opus|fable/i.test(name) ? "heavy" : /sonnet/i.test(name) ? "medium" : undefined;
}
