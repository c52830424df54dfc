import { SleepyError } from "#kernel/api";
import type { ErrorRecord } from "#kernel/contracts/problems";
import type { ModelFailureDetails } from "#kernel/contracts/model-failures";

const TOO_LONG = /context (length|window)|maximum context|too many tokens/i;
const NO_CREDIT = /insufficient (credit|balance)|credits? exhausted|payment required/i;
const RATE_LIMIT = /rate.?limit|too many requests|per (minute|second)|\brpm\b/i;
const PLAN_LIMIT = /(limit|quota|allowance).*(reached|exceeded)|(reached|exceeded).*(limit|quota|allowance)/i;
const DEAD_SESSION = /unauthorized|(session|token) (has )?expired|invalid token/i;

export const signedOut = (problem: string): SleepyError =>
  new SleepyError({ code: "model.auth", problem, next: 'Run "sleepycode login sleepyai".', command: "login sleepyai" });

/** SleepyAI's words say more than its statuses: a plan limit may come as 402, 403 or 429. */
export function asSleepyAiError(error: unknown, accountUrl: string): unknown {
  if (!(error instanceof SleepyError) || error.code === "model.overflow") return error;
  const { details } = error.record;
  const { message, status = 0 } = (details ?? {}) as ModelFailureDetails;
  if (message === undefined || status >= 500) return error;
  const as = (code: string, what: string, next: string, command?: string): SleepyError =>
    new SleepyError({
      code,
      problem: `${what}: ${message.replace(/\.$/, "")}.`,
      next,
      command,
      details,
    } satisfies ErrorRecord);
  if (RATE_LIMIT.test(message))
    return as("model.rate-limit", "SleepyAI is limiting requests", "Wait, then continue the thread.");
  if (TOO_LONG.test(message))
    return as(
      "model.overflow",
      "The conversation is too long",
      "Run /compact, or choose a model with a larger window.",
      "compact",
    );
  if (PLAN_LIMIT.test(message) && !NO_CREDIT.test(message))
    return as(
      "model.no-credit",
      "A limit of your SleepyAI plan is reached",
      `Run "sleepycode account" to see it, or change your plan at ${accountUrl}`,
      "account",
    );
  if (error.code === "model.no-credit" || NO_CREDIT.test(message))
    return as(
      "model.no-credit",
      "Your SleepyAI account has no credit left",
      `Add credit at ${accountUrl} or choose a free model with /model.`,
      "account --open",
    );
  if (error.code === "model.auth" || DEAD_SESSION.test(message))
    return as(
      "model.auth",
      "SleepyAI did not accept the sign-in or key",
      'Run "sleepycode login sleepyai".',
      "login sleepyai",
    );
  return error;
}
