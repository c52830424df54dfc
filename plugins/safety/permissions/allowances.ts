// What lets a command run without approval, beside the lists in the settings.
import type { StoredRule } from "#kernel/contracts/permission-rules";
import type { Run } from "#kernel/contracts/runs";
import type { Effect } from "#kernel/contracts/tools";
import type { Allowances, Assessed, Assessment } from "./risk.ts";

export const isSandboxed = (effect: Effect): boolean => effect.kind === "command" && effect.sandboxed === true;

/** A threshold that asks before commands is stricter than auto mode, and so it wins. */
export function isAuto({ approvalMode, settings }: Run): boolean {
  return approvalMode === "auto" && (settings.get("approvalThreshold") ?? "R4") === "R4";
}

export function trustsSandbox(run: Run): boolean {
  const { settings } = run;
  return settings.get("sandboxAutoApprove") && (settings.get("sandbox") || isAuto(run));
}

export const isAllowedBySandbox = (effect: Effect, run: Run): boolean => isSandboxed(effect) && trustsSandbox(run);

function rulesFor(effect: Effect, stored: StoredRule[]): StoredRule[] {
  return stored.filter(({ sandboxed }) => !sandboxed || isSandboxed(effect));
}

export function allowancesFor(effect: Effect, stored: StoredRule[], run: Run): Allowances {
  if (isAllowedBySandbox(effect, run)) return { rules: [], readOnly: false, removals: isAuto(run) };
  const rules = rulesFor(effect, stored);
  return {
    rules: rules.flatMap(({ kind, value }) => (kind === "command" ? [value] : [])),
    readOnly: isAuto(run) || rules.some(({ kind }) => kind === "read-only"),
    removals: false,
  };
}

export function rulesUsedBy({ effect, coveredBy }: Assessed, stored: StoredRule[]): StoredRule[] {
  return rulesFor(effect, stored).filter(({ kind, value }) =>
    kind === "command" ? coveredBy?.rules.includes(value) : kind === "read-only" && coveredBy?.readOnly,
  );
}

/** For the audit log: what made a command trusted. */
export function grantOf({ coveredBy }: Assessment, run: Run): string {
  if (!coveredBy || coveredBy.setting) return "rule:trustedCommands";
  return coveredBy.rules.length || !isAuto(run) ? "remembered" : "mode:auto";
}
