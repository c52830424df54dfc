import type { CommandJson } from "#kernel/contracts/commands";
import type { ShownAction } from "#kernel/contracts/editor";
import type { AccountStatus, AccountUsage } from "#kernel/contracts/sleepyai";

export type Activity = CommandJson["usage"] & {
  days: number;
  /** USD per day. 0 means no budget. */
  budget: number;
};

export interface Account {
  status?: AccountStatus;
  usage?: AccountUsage;
  problem?: string;
  actions?: ShownAction[];
}

export type ToPage = { activity: Activity } | { account: Account };
export type FromPage =
  | { type: "read"; days: number; fresh?: boolean }
  | { type: "signIn" }
  | { type: "manage" }
  /** `index` is a position in the `actions` of the account. */
  | { type: "action"; index: number };
