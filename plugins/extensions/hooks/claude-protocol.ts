// Claude Code's command hooks expect its tool names, its input, and that only exit status 2 blocks.
import { resolve } from "node:path";
import { isDeepStrictEqual } from "node:util";
import { matchesWildcard } from "#kernel/api";
import type { Run } from "#kernel/contracts/runs";
import { CLAUDE_TOOLS } from "#kernel/contracts/tool-names";
import { coverage } from "./claude-condition.ts";
import { failureOf, type HookInput, objectIn, type Protocol, type HookResponse, textOf } from "./protocol.ts";

const MODES = { ask: "default", "auto-edits": "acceptEdits", auto: "auto", open: "bypassPermissions" };
const DECISIONS: Record<string, HookResponse["action"]> = {
  allow: "allow",
  approve: "allow",
  ask: "ask",
  deny: "block",
  block: "block",
};

/** To Claude Code, whatever runs a command is Bash: a hook that guards `git push` must also see git_push. */
function namesOf({ tool = "", partOf = [], command }: HookInput): string[] {
  const known = Object.keys(CLAUDE_TOOLS).filter((name) =>
    CLAUDE_TOOLS[name]?.some((ours) => matchesWildcard(tool, ours)),
  );
  return [...(command && !known.length ? ["Bash"] : known), tool, ...partOf];
}

function matches(matcher: string, names: string[]): boolean {
  if (!matcher) return true;
  if (/^[\w\s|,-]+$/.test(matcher)) return matcher.split(/[|,]/).some((each) => names.includes(each.trim()));
  return names.some((name) => new RegExp(matcher).test(name));
}

function toolInput({ input = {}, workspace, command }: HookInput): Record<string, unknown> {
  return {
    ...(command && { command }),
    ...input,
    ...(typeof input.path === "string" && { file_path: resolve(workspace, input.path) }),
  };
}

/** The event's own fields, and the names that a matcher is tested against. Undefined when Claude Code would not fire it. */
function eventFields(
  event: string,
  matcher: string,
  hookInput: HookInput,
  run: Run,
): [fields: object, names?: string[]] | undefined {
  const { result } = hookInput;
  const names = namesOf(hookInput);
  // A script whose matcher does not name MultiEdit may not know that name.
  const isMultiEdit = hookInput.input?.edits && names.includes("MultiEdit") && matcher.includes("MultiEdit");
  const name = isMultiEdit ? "MultiEdit" : names[0];
  const call = { tool_name: name, tool_input: toolInput(hookInput), tool_use_id: hookInput.callId };
  switch (event) {
    case "PreToolUse":
      return [call, names];
    case "PostToolUse":
      // Such a hook expects a file to work on, which the old path of a move no longer is.
      if (hookInput.partOf && hookInput.tool === "delete_file") return undefined;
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
        ? [{ stop_hook_active: hookInput.repeated }, run.parent && [hookInput.agent]]
        : undefined;
    case "PreCompact": {
      const trigger = hookInput.status === "user" ? "manual" : "auto";
      return [{ trigger }, [trigger]];
    }
    default:
      return [{ prompt: hookInput.prompt }];
  }
}

export const CLAUDE: Protocol = {
  request({ claude: { event = "", matcher = "", if: condition } = { event: "" } }, hookInput, run) {
    const [fields, names] = eventFields(event, matcher, hookInput, run) ?? [];
    if (!fields || (names && !matches(matcher, names))) return undefined;
    if (coverage(condition, namesOf(hookInput), hookInput) === "none") return undefined;
    const common = {
      session_id: hookInput.thread,
      transcript_path: run.thread.path,
      cwd: hookInput.workspace,
      permission_mode: MODES[run.approvalMode],
    };
    return {
      input: { ...common, hook_event_name: event, ...fields },
      env: { CLAUDE_PROJECT_DIR: hookInput.workspace },
    };
  },
  read(result, hookInput, { claude }) {
    const canBlock = hookInput.event !== "run-start" && hookInput.event !== "before-compact";
    if (result.exitCode !== 0)
      return { action: result.exitCode === 2 && canBlock ? "block" : "warn", message: failureOf(result) };
    const said = objectIn(result.stdout);
    if (!said)
      return {
        context: hookInput.event === "prompt" || hookInput.event === "run-start" ? textOf(result.stdout) : undefined,
      };
    if (said.continue === false) return { action: "block", stop: true, message: textOf(said.stopReason) };
    const specific = (said.hookSpecificOutput ?? {}) as Record<string, unknown>;
    const decided = DECISIONS[String(specific.permissionDecision ?? said.decision)];
    // A hook for `git status` does not approve the rest of `git status && make`.
    const action =
      decided === "allow" && coverage(claude?.if, namesOf(hookInput), hookInput) !== "all" ? undefined : decided;
    // What was judged is what runs, so a rewritten call has to come from the model again.
    if (specific.updatedInput && action !== "block" && !isDeepStrictEqual(specific.updatedInput, toolInput(hookInput)))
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
