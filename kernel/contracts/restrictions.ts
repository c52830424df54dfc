import type { Scope } from "./kernel.ts";
import type { Problem } from "./problems.ts";
import type { Token } from "./tokens.ts";

export type RestrictionKind = "settings" | "agents" | "hooks";

/** Checks the names in the rules that restrict tools. A rule whose name matches nothing restricts nothing. */
export interface Restrictions {
  /** An error for a name that looks misspelled, and a warning for one that is only unknown. */
  problems(scope: Scope, kinds?: RestrictionKind[]): Promise<Problem[]>;
}

export const RESTRICTIONS: Token<Restrictions> = "restrictions";
