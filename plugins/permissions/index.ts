import { inject, injectable, loadAll, matchesWildcard, type PluginContext } from "#kernel/api";
import { PATHS, type Paths } from "#kernel/contracts/files";
import type { Run } from "#kernel/contracts/runs";
import {
  type ApprovalMode,
  POLICY,
  type Policy,
  type PreparedCall,
  type Risk,
  TOOL_GUARDS,
  type Verdict,
} from "#kernel/contracts/tools";
import { assess } from "./risk.ts";

const UNASKED_UP_TO: Record<ApprovalMode, Risk> = { ask: "R0", "auto-edits": "R2", open: "R4" };

@injectable()
class RulePolicy implements Policy {
  private readonly remembered = new Set<string>();

  constructor(@inject(PATHS) private readonly paths: Paths) {}

  async judge(call: PreparedCall, run: Run): Promise<Verdict> {
    const { risk, reason } = assess(call.effects, this.paths, run);
    const lists = run.settings.get("permissions");
    const isListed = (list: string[] = []): boolean => list.some((pattern) => matchesWildcard(call.tool, pattern));
    if (risk === "R5") return { action: "deny", risk, by: "risk:R5", reason };
    if (isListed(lists.deny))
      return { action: "deny", risk, by: "rule:deny", reason: "It is listed in permissions.deny." };
    const opinions = [];
    for (const guard of await loadAll(run.scope, TOOL_GUARDS)) opinions.push(await guard(call, run));
    const objection =
      opinions.find((each) => each?.action === "deny") ?? opinions.find((each) => each?.action === "ask");
    if (objection) return { ...objection, risk };
    if (isListed(lists.ask)) return { action: "ask", risk, by: "rule:ask", reason: "It is listed in permissions.ask." };
    const rememberAs = trustOf(call, risk);
    if (risk <= "R3") {
      const by = isListed(lists.allow)
        ? "rule:allow"
        : rememberAs && this.remembered.has(rememberAs)
          ? "remembered"
          : opinions.find(Boolean)?.by;
      if (by) return { action: "allow", risk, by, reason };
    }
    return {
      action: risk <= UNASKED_UP_TO[run.approvalMode] ? "allow" : "ask",
      risk,
      by: `mode:${run.approvalMode}`,
      reason,
      rememberAs,
    };
  }

  remember(call: PreparedCall, run: Run): void {
    const trust = trustOf(call, assess(call.effects, this.paths, run).risk);
    if (trust) this.remembered.add(trust);
  }
}

function trustOf({ effects: [effect] }: PreparedCall, risk: Risk): string | undefined {
  if (risk === "R2") return "edits to workspace files";
  return risk === "R3" && effect?.kind === "command" ? `the command ${effect.command}` : undefined;
}

export function activate(context: PluginContext): void {
  context.provide(POLICY, context.create(RulePolicy));
}
