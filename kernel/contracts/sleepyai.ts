import type { Token } from "./tokens.ts";

/** In USD. A cap that the service does not report, or reports as 0, is absent. */
export interface SpendingWindow {
  period: "5 hours" | "24 hours" | "week" | "month";
  spent?: number;
  cap?: number;
}

/** The service's own figures. A value that it does not report is absent, which is not zero. */
export interface AccountUsage {
  plan?: string;
  /** USD. */
  balance?: number;
  /** The plan's spend and allowance this month, in USD. */
  monthly: { spent?: number; allowance?: number };
  freeTokens: { usedToday?: number; dailyLimit?: number };
  requestsPerMinute?: number;
  windows: SpendingWindow[];
}

export interface AccountStatus {
  connected: boolean;
  email?: string;
  /** As it was at sign-in. */
  plan?: string;
  /** The variable whose key is used instead of a sign-in. Signing out does not remove it. */
  keyVariable?: string;
  /** The page for plans and top-ups. */
  accountUrl: string;
}

/** To sign in or out, run the command `login sleepyai`, `login sleepyai-device` or `logout sleepyai`. */
export interface SleepyAiAccount {
  /** Makes no request. */
  status(): Promise<AccountStatus>;
  /** An answer is reused for 30 s, unless `fresh`, or the account has changed, or a model request was sent since. */
  usage(signal: AbortSignal, options?: { fresh?: boolean }): Promise<AccountUsage>;
}

export const SLEEPYAI_ACCOUNT: Token<SleepyAiAccount> = "sleepyai-account";
