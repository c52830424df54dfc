import type { AccountStatus, AccountUsage } from "#kernel/contracts/sleepyai";

/** As the `usage` command gives it. */
export interface Total {
  requests: number;
  input: number;
  cacheRead: number;
  output: number;
  cost: number | null;
  unpricedRequests: number;
}

export interface Activity {
  days: number;
  items: (Total & { day: string; model: string })[];
  models: (Total & { model: string })[];
  total: Total;
  /** USD a day; 0 is none. */
  budget: number;
}

export interface Account {
  status?: AccountStatus;
  usage?: AccountUsage;
  problem?: string;
}

export type ToPage = { activity: Activity } | { account: Account };
export type FromPage = { type: "read"; days: number; fresh?: boolean } | { type: "signIn" } | { type: "manage" };
