import { contentHash, inject, injectable } from "#kernel/api";
import { SCOPE, type Scope } from "#kernel/contracts/kernel";
import type { AccountStatus, AccountUsage, SleepyAiAccount } from "#kernel/contracts/sleepyai";
import { SPENDING } from "#kernel/contracts/spending";
import { AuthSession } from "./auth-session.ts";
import { Credentials, KEY_VARIABLE } from "./credentials.ts";
import { fieldsOf, numberOf, textOf } from "./fields.ts";

const FRESH_MS = 30_000;
const WINDOWS = [
  ["5 hours", "5h"],
  ["24 hours", "24h"],
  ["week", "Weekly"],
  ["month", "Monthly"],
] as const;

@injectable()
export class Account implements SleepyAiAccount {
  /** A failure is kept too, so that a page which is refreshed often does not repeat it each time. */
  private last?: { at: number; basis: string; answer: Promise<AccountUsage> };

  constructor(
    @inject(AuthSession) private readonly session: AuthSession,
    @inject(Credentials) private readonly credentials: Credentials,
    @inject(SCOPE) private readonly scope: Scope,
  ) {}

  async status(): Promise<AccountStatus> {
    const { credentials } = this;
    const keyVariable = (await credentials.apiKey()) ? KEY_VARIABLE : undefined;
    const { email, plan } = (!keyVariable && (await (await this.session.tokens()).read())) || {};
    return { connected: await credentials.isConnected(), email, plan, keyVariable, accountUrl: credentials.accountUrl };
  }

  async usage(signal: AbortSignal, { fresh = false } = {}): Promise<AccountUsage> {
    const { last } = this;
    const basis = await this.basis();
    if (!fresh && last?.basis === basis && Date.now() - last.at <= FRESH_MS) return last.answer;
    const at = Date.now();
    const answer = this.session.get("/api/usage?days=30", signal).then(usageIn);
    return answer.finally(() => {
      if (!signal.aborted && at >= (this.last?.at ?? 0)) this.last = { at, basis, answer };
    });
  }

  /** Changes when the figures may have: with the account, and with each request that any process sends. */
  private async basis(): Promise<string> {
    const { credentials } = this;
    const requests = (await this.scope.find(SPENDING))?.requestsToday?.("sleepyai");
    return contentHash(credentials.root, (await credentials.setup()).secret ?? "", String(requests));
  }
}

function usageIn(body: unknown): AccountUsage {
  const reported = fieldsOf(body);
  const [limits, spent] = [fieldsOf(reported.limits), fieldsOf(reported.usageByWindow)];
  const capOf = (value: unknown): number | undefined => numberOf(value) || undefined;
  return {
    plan: textOf(reported.tier),
    balance: numberOf(reported.balanceUSD) ?? numberOf(limits.creditUSD),
    monthly: {
      spent: numberOf(reported.monthlyUsageUSD),
      allowance: capOf(reported.monthlyAllowanceUSD) ?? capOf(limits.limitMonthly),
    },
    freeTokens: { usedToday: numberOf(reported.freeTokensToday), dailyLimit: capOf(reported.freeTokenLimit) },
    requestsPerMinute: capOf(limits.rpmLimit),
    windows: WINDOWS.map(([period, key]) => ({
      period,
      spent: numberOf(spent[`cost${key}`]),
      cap: capOf(limits[`limit${key}`]),
    })),
  };
}
