import { inject, injectable, loadAll, matchesWildcard, messageOf, type PluginContext } from "#kernel/api";
import { PATHS, type Paths } from "#kernel/contracts/files";
import type { Run } from "#kernel/contracts/runs";
import { SANDBOX } from "#kernel/contracts/shell";
import {
  type Effect,
  POLICY,
  type Policy,
  type PreparedCall,
  TOOL_GUARDS,
  TOOL_STAGES,
  type Verdict,
} from "#kernel/contracts/tools";
import { RememberedApprovals } from "./remembered-approvals.ts";
import { assess, type Assessment, riskiest } from "./risk.ts";
import { trustApprovedScripts } from "./scripts.ts";
import { thresholdOf } from "./threshold.ts";

type Assessed = Assessment & { effect: Effect };
type Ruling = Pick<Verdict, "action" | "by" | "reason" | "rememberAs">;

const HARMLESS: Assessment = { risk: "R0", reason: "This tool call does not change anything." };

function isListed(call: PreparedCall, list: "allow" | "ask" | "deny", run: Run): boolean {
  return (run.settings.get("permissions")[list] ?? []).some((pattern) => matchesWildcard(call.tool, pattern.trim()));
}

const isSandboxed = ({ effect }: Assessed): boolean => effect.kind === "command" && effect.sandboxed === true;

@injectable()
class RulePolicy implements Policy {
  private readonly remembered = new RememberedApprovals();

  constructor(@inject(PATHS) private readonly paths: Paths) {}

  async judge(call: PreparedCall, run: Run): Promise<Verdict> {
    const effects = await this.assess(call, run);
    const ruling = (await this.refusal(call, effects, run)) ?? (await this.permission(call, effects, run));
    const segments = effects.flatMap((effect) => effect.segments ?? []);
    return {
      ...ruling,
      risk: (riskiest(effects) ?? HARMLESS).risk,
      segments: segments.length > 1 ? segments : undefined,
    };
  }

  async remember(call: PreparedCall, run: Run): Promise<void> {
    this.remembered.add(await this.assess(call, run));
  }

  private assess({ effects }: PreparedCall, run: Run): Promise<Assessed[]> {
    return Promise.all(effects.map(async (effect) => ({ ...(await assess(effect, this.paths, run)), effect })));
  }

  private async refusal(call: PreparedCall, effects: Assessed[], run: Run): Promise<Ruling | undefined> {
    const never = effects.find(({ risk }) => risk === "R5");
    if (never) return { action: "deny", by: "risk:R5", reason: never.reason };
    if (isListed(call, "deny", run))
      return {
        action: "deny",
        by: "rule:deny",
        reason: `The tool ${call.tool} is listed in the permissions.deny setting. Use a different tool, or ask the user.`,
      };
    const denial = effects.find((effect) => effect.denial)?.denial;
    if (denial)
      return {
        action: "deny",
        by: "rule:commandDenylist",
        reason: `${denial} Continue without this command, or ask the user to run it.`,
      };
    try {
      if (effects.some(isSandboxed)) await (await run.scope.get(SANDBOX)).check(run);
      return undefined;
    } catch (error) {
      return { action: "deny", by: "sandbox", reason: messageOf(error) };
    }
  }

  private async permission(call: PreparedCall, effects: Assessed[], run: Run): Promise<Ruling> {
    const opinions = [];
    for (const guard of await loadAll(run.scope, TOOL_GUARDS)) opinions.push(await guard(call, run));
    const objection =
      opinions.find((each) => each?.action === "deny") ?? opinions.find((each) => each?.action === "ask");
    if (objection) return objection;
    if (isListed(call, "ask", run))
      return {
        action: "ask",
        by: "rule:ask",
        reason: `The tool ${call.tool} needs your approval, because it is listed in the permissions.ask setting.`,
      };
    const doubt = effects.find((effect) => effect.doubt)?.doubt;
    if (doubt) return { action: "ask", by: "rule:commandDenylist", reason: doubt };

    const { asksFrom, by } = thresholdOf(run);
    const forTool = isListed(call, "allow", run) ? "rule:allow" : opinions.find(Boolean)?.by;
    const grantFor = (effect: Assessed): string | undefined =>
      effect.risk <= "R3" ? (forTool ?? this.grantFor(effect, run)) : undefined;
    const asking = effects.filter((effect) => effect.risk >= asksFrom && !grantFor(effect));
    const cause = riskiest(asking);
    if (cause) return { action: "ask", by, reason: cause.reason, rememberAs: this.remembered.offer(asking) };
    const worst = riskiest(effects);
    if (!worst)
      return { action: forTool || asksFrom > "R0" ? "allow" : "ask", by: forTool ?? by, reason: HARMLESS.reason };
    return { action: "allow", by: grantFor(worst) ?? by, reason: worst.reason };
  }

  private grantFor(effect: Assessed, run: Run): string | undefined {
    if (effect.isTrusted) return "rule:trustedCommands";
    if (effect.trustedBy) return `rule:${effect.trustedBy}`;
    if (this.remembered.has(effect)) return "remembered";
    return isSandboxed(effect) && run.settings.get("sandboxAutoApprove") ? "sandbox" : undefined;
  }
}

export function activate(context: PluginContext): void {
  context.provide(POLICY, context.create(RulePolicy));
  context.bind(TOOL_STAGES, "consent", trustApprovedScripts);
}
