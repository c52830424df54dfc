// What the log records of a run's permissions and limits (its `terms`), and how they apply when the run continues.
import { isDeepStrictEqual } from "node:util";
import { holdsPolicy, stricterOf } from "#kernel/api";
import { type EventOf, MOVED_TO_BACKGROUND, type RunTerms, type ThreadEvent } from "#kernel/contracts/events";
import type { SettingOverrides, Settings } from "#kernel/contracts/settings";
import { lastStart, pendingApproval } from "./log-state.ts";

/** The restrictions on a run that continues an earlier one. */
export interface EarlierRun {
  /** The value that a policy setting had. Undefined when that is not known. */
  setting(key: string): unknown;
  /** The settings that were not left to their defaults. */
  logged: SettingOverrides;
  given: string[];
  agents: string[];
  prefersSandbox?: boolean;
  /** Set while the run waits for an approval or has moved: neither gives it new steps or a new budget. */
  countsFrom?: EventOf<"run-start">;
  /** The user continues their own run, so a flag may replace what the run merely took from the settings. */
  takesFlags?: boolean;
}

export const policyKeys = ({ schemas }: Settings): string[] =>
  Object.keys(schemas).filter((key) => holdsPolicy(schemas[key]));

export const isGiven = (settings: Settings, key: string): boolean =>
  ["flag", "environment"].includes(settings.origin(key));

export function policyOf(settings: Settings): SettingOverrides {
  // The default mode gives way to a threshold. Logging it keeps a threshold that is set later from loosening the run.
  const isModeInForce = (key: string): boolean => key === "approvalMode" && !settings.get("approvalThreshold");
  const keys = policyKeys(settings).filter((key) => settings.origin(key) !== "default" || isModeInForce(key));
  return Object.fromEntries(keys.map((key) => [key, settings.get(key)]));
}

export function earlierRun(events: readonly ThreadEvent[], { schemas }: Settings): EarlierRun | undefined {
  const start = lastStart(events);
  if (!start) return undefined;
  const tightened = events.findLast((event) => event.type === "terms");
  const terms: RunTerms | undefined = tightened && tightened.seq > start.seq ? tightened : start.terms;
  const waiting = pendingApproval(events);
  // A log without terms still has the mode, and shows whether the waiting command was sandboxed.
  const wasSandboxed = waiting?.effects.some((effect) => effect.kind === "command" && effect.sandboxed);
  const logged = terms?.settings ?? { approvalMode: start.approvalMode, ...(wasSandboxed && { sandbox: true }) };
  const hasMoved = events.findLast((event) => event.type === "run-end")?.error?.code === MOVED_TO_BACKGROUND;
  const first = events.findLast((event) => event.seq === start.countsFrom);
  return {
    logged,
    setting: (key) => logged[key] ?? (terms && schemas[key]?.default),
    given: terms?.given ?? [],
    agents: [start.agent, ...(terms?.agents ?? [])],
    prefersSandbox: terms?.prefersSandbox,
    countsFrom: waiting || hasMoved ? (first?.type === "run-start" ? first : start) : undefined,
  };
}

/** The overrides that make `present` at least as strict as `other`, which gives undefined where it has no opinion. */
export function tighterThan(present: Settings, other: (key: string) => unknown): SettingOverrides {
  const changes: SettingOverrides = {};
  for (const key of policyKeys(present)) {
    const [own, theirs] = [present.get(key), other(key)];
    const value = theirs === undefined ? own : stricterOf(present.schemas[key], own, theirs);
    if (!isDeepStrictEqual(value, own)) changes[key] = value;
  }
  // A sandbox lets commands run without approval, which the side without one did not allow.
  const isSandboxed = other("sandbox");
  if (isSandboxed !== undefined && isSandboxed !== present.get("sandbox") && present.get("sandboxAutoApprove"))
    changes.sandboxAutoApprove = false;
  return changes;
}

/** What of the earlier run's policy is stricter than the present settings. */
export function keptFrom(earlier: EarlierRun, present: Settings): SettingOverrides {
  // Continuing resets a run's counters, so the user may first increase a limit: by a flag, or in the file that set it.
  const isRenewed = (key: string): boolean =>
    !earlier.countsFrom &&
    present.schemas[key]?.["x-stricter"] === "lower" &&
    (isGiven(present, key) || !earlier.given.includes(key));
  const isReplaced = (key: string): boolean =>
    Boolean(earlier.takesFlags) && present.origin(key) === "flag" && !earlier.given.includes(key);
  return tighterThan(present, (key) => (isRenewed(key) || isReplaced(key) ? undefined : earlier.setting(key)));
}
