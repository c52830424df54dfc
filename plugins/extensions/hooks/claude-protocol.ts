// Claude Code's command hooks expect its tool names, its input, and that only exit status 2 blocks.
import { resolve } from "node:path";
import { isDeepStrictEqual } from "node:util";
import { matchesWildcard } from "#kernel/api";
import type { Run } from "#kernel/contracts/runs";
import { CLAUDE_TOOLS } from "#kernel/contracts/tool-names";
import { coverage } from "./claude-condition.ts";
import { failureOf, type Moment, objectIn, type Protocol, type Say, textOf } from "./moment.ts";

const MODES = { ask: "default", "auto-edits": "acceptEdits", open: "bypassPermissions" };
const DECISIONS: Record<string, Say["action"]> = {
  allow: "allow",
  approve: "allow",
  ask: "ask",
  deny: "block",
  block: "block",
};

/** To Claude Code, whatever runs a command is Bash: a hook that guards `git push` must also see git_push. */
function namesOf({ tool = "", command }: Moment): string[] {
  const known = Object.keys(CLAUDE_TOOLS).filter((name) =>
    CLAUDE_TOOLS[name]?.some((ours) => matchesWildcard(tool, ours)),
  );
  return [...(command && !known.length ? ["Bash"] : known), tool];
}

function matches(matcher: string, names: string[]): boolean {
  if (!matcher) return true;
  if (/^[\w\s|,-]+$/.test(matcher)) return matcher.split(/[|,]/).some((each) => names.includes(each.trim()));
  return names.some((name) => new RegExp(matcher).test(name));
}

function toolInput({ input = {}, workspace, command }: Moment): Record<string, unknown> {
  return {
    ...(command && { command }),
    ...input,
    ...(typeof input.path === "string" && { file_path: resolve(workspace, input.path) }),
  };
}

/** The event's own fields, and the names that a matcher is held against. Undefined when Claude Code would not fire it. */
function particulars(event: string, moment: Moment, run: Run): [fields: object, names?: string[]] | undefined {
  const { result } = moment;
  const names = namesOf(moment);
  const call = { tool_name: names[0], tool_input: toolInput(moment), tool_use_id: moment.callId };
  switch (event) {
    case "PreToolUse":
      return [call, names];
    case "PostToolUse":
      return result?.failed ? undefined : [{ ...call, tool_response: { success: true, stdout: result?.text } }, names];
    case "PostToolUseFailure":
      return result?.failed ? [{ ...call, error: result.text }, names] : undefined;
    case "SessionStart": {
      const isFirst = run.thread.events.filter(({ type }) => type === "run-start").length === 1;
      return isFirst && !run.parent ? [{ source: "startup" }, ["startup"]] : undefined;
    }
    case "Stop":
    case "SubagentStop":
      return (event === "Stop") === !run.parent
        ? [{ stop_hook_active: moment.repeated }, run.parent && [moment.agent]]
        : undefined;
    case "PreCompact": {
      const trigger = moment.status === "user" ? "manual" : "auto";
      return [{ trigger }, [trigger]];
    }
    default:
      return [{ prompt: moment.prompt }];
  }
}

export const CLAUDE: Protocol = {
  request({ claude: { event = "", matcher = "", if: condition } = { event: "" } }, moment, run) {
    const [fields, names] = particulars(event, moment, run) ?? [];
    if (!fields || (names && !matches(matcher, names))) return undefined;
    if (coverage(condition, namesOf(moment), moment) === "none") return undefined;
    const common = {
      session_id: moment.thread,
      transcript_path: run.thread.path,
      cwd: moment.workspace,
      permission_mode: MODES[run.approvalMode],
    };
    return { input: { ...common, hook_event_name: event, ...fields }, env: { CLAUDE_PROJECT_DIR: moment.workspace } };
  },
  read(result, moment, { claude }) {
    const canBlock = moment.event !== "run-start" && moment.event !== "before-compact";
    if (result.exitCode !== 0)
      return { action: result.exitCode === 2 && canBlock ? "block" : "warn", message: failureOf(result) };
    const said = objectIn(result.stdout);
    if (!said)
      return { context: moment.event === "prompt" || moment.event === "run-start" ? textOf(result.stdout) : undefined };
    if (said.continue === false) return { action: "block", stop: true, message: textOf(said.stopReason) };
    const specific = (said.hookSpecificOutput ?? {}) as Record<string, unknown>;
    const decided = DECISIONS[String(specific.permissionDecision ?? said.decision)];
    // A hook for `git status` does not vouch for the rest of `git status && make`.
    const action = decided === "allow" && coverage(claude?.if, namesOf(moment), moment) !== "all" ? undefined : decided;
    // What was judged is what runs, so a rewritten call has to come from the model again.
    if (specific.updatedInput && action !== "block" && !isDeepStrictEqual(specific.updatedInput, toolInput(moment)))
      return {
        action: "block",
        message: `Make the call again with these arguments: ${JSON.stringify(specific.updatedInput)}`,
      };
    return {
      action: action ?? (said.systemMessage ? "warn" : undefined),
      message: textOf(specific.permissionDecisionReason ?? said.reason ?? said.systemMessage),
      context: textOf(specific.additionalContext),
    };
  },
};
