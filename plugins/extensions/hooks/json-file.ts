import { didYouMean, type Document, DocumentError, isRecord, parseJsonc } from "#kernel/api";
import type { Hook } from "#kernel/contracts/hooks";
import type { FileReading } from "#kernel/contracts/kernel";

const CLAUDE_EVENTS: Record<string, Hook["on"]> = {
  PreToolUse: "before-tool",
  PostToolUse: "after-tool",
  PostToolUseFailure: "after-tool",
  UserPromptSubmit: "prompt",
  SessionStart: "run-start",
  Stop: "before-finish",
  SubagentStop: "before-finish",
  PreCompact: "before-compact",
};
const CLAUDE_TIMEOUT_SECONDS = 600;

/** With `args`, each word is literal, except for Claude Code's own placeholders. */
const quoted = (word: string): string => `"${word.replace(/["`\\]|\$(?!\{CLAUDE_\w+\})/g, "\\$&")}"`;

class HookFileReader implements Required<Omit<FileReading, "lines">> {
  readonly items: FileReading["items"] = [];
  readonly problems: Required<Omit<FileReading, "lines">>["problems"] = [];

  constructor(private readonly document: Document) {}

  entry(key: string, value: unknown, at: string[]): void {
    const [, when, tool] = /^(pre|post)[_-](.+)$/i.exec(key) ?? [];
    if (when && tool) this.plain(key, when.toLowerCase() === "pre" ? "before-tool" : "after-tool", tool, value, at);
    else if (/^[A-Z]/.test(key) && Array.isArray(value))
      value.forEach((group: unknown, index) => this.claude(key, group, [...at, String(index)]));
    else if (key !== "$schema" && key !== "description")
      this.report(
        at,
        `"${key}" must be pre_TOOL or post_TOOL with a command, or one of Claude Code's events with a list.`,
      );
  }

  private plain(name: string, on: Hook["on"], tool: string, value: unknown, at: string[]): void {
    for (const run of [value].flat()) {
      if (typeof run !== "string" || !run.trim())
        this.report(at, `"${name}" must be a command, or a list of commands.`);
      else this.items.push({ name, on, run, ...(tool.toLowerCase() !== "tool" && { match: { tools: [tool] } }) });
    }
  }

  private claude(event: string, group: unknown, at: string[]): void {
    const on = Object.hasOwn(CLAUDE_EVENTS, event) && CLAUDE_EVENTS[event];
    if (!on)
      return this.report(
        at,
        `SleepyCode has no ${event} event.${didYouMean(event, Object.keys(CLAUDE_EVENTS))}`,
        "warning",
      );
    if (!isRecord(group) || !Array.isArray(group.hooks))
      return this.report(at, `Each entry of ${event} needs a list of "hooks".`);
    const matcher = typeof group.matcher === "string" && group.matcher !== "*" ? group.matcher : "";
    try {
      RegExp(matcher);
    } catch {
      return this.report([...at, "matcher"], `The matcher "${matcher}" is not a valid regular expression.`);
    }
    for (const [index, hook] of (group.hooks as unknown[]).entries()) {
      const {
        type = "command",
        command,
        args,
        if: condition,
        timeout = CLAUDE_TIMEOUT_SECONDS,
      } = isRecord(hook) ? hook : {};
      const here = [...at, "hooks", String(index)];
      if (type !== "command")
        this.report(here, `SleepyCode runs only command hooks, not ${JSON.stringify(type)} hooks.`, "warning");
      else if (typeof command !== "string") this.report(here, 'The hook needs a "command".');
      else
        this.items.push({
          name: event,
          on,
          run: Array.isArray(args) ? [command, ...args.map(String)].map(quoted).join(" ") : command,
          timeout: Math.min(Number(timeout), 3600),
          claude: { event, matcher, ...(typeof condition === "string" && { if: condition }) },
        });
    }
  }

  private report(at: string[], message: string, severity: "error" | "warning" = "error"): void {
    this.problems.push({ line: this.document.lineOf(at), message, severity });
  }
}

async function read(text: string, alsoTopLevel: boolean): Promise<FileReading> {
  const document = await parseJsonc(text);
  if (!isRecord(document.value)) throw new DocumentError("The file must contain one JSON object.", 1);
  const reading = new HookFileReader(document);
  const { hooks, ...rest } = document.value;
  if (hooks !== undefined && !isRecord(hooks))
    throw new DocumentError('"hooks" must be an object.', document.lineOf(["hooks"]));
  for (const [key, value] of Object.entries(hooks ?? {})) reading.entry(key, value, ["hooks", key]);
  for (const [key, value] of alsoTopLevel ? Object.entries(rest) : []) reading.entry(key, value, [key]);
  return rest.disableAllHooks === true ? { items: [] } : reading;
}

export const readHooksJson = (text: string): Promise<FileReading> => read(text, true);
export const readClaudeSettings = (text: string): Promise<FileReading> => read(text, false);
