import { inject, injectable, loadAll, matchesAny, partsOf, type PluginContext } from "#kernel/api";
import { PATHS, type Paths } from "#kernel/contracts/files";
import { PERMISSION_RULES, type StoredRule } from "#kernel/contracts/permission-rules";
import type { Run } from "#kernel/contracts/runs";
import {
  type Offer,
  POLICY,
  type Policy,
  type PreparedCall,
  TOOL_GUARDS,
  TOOL_STAGES,
  type Verdict,
} from "#kernel/contracts/tools";
import {
  allowancesFor,
  grantOf,
  isAllowedBySandbox,
  isAuto,
  isSandboxed,
  rulesUsedBy,
  trustsSandbox,
} from "./allowances.ts";
import { ruleOffers } from "./offers.ts";
import { RememberedApprovals } from "./remembered-approvals.ts";
import { assess, type Assessed, type Assessment, reasonForSeveralFiles, riskiest } from "./risk.ts";
import { sandboxFailure, sandboxQuestion } from "./sandbox-rulings.ts";
import { trustApprovedScripts } from "./scripts.ts";
import { thresholdOf } from "./threshold.ts";

type Ruling = Pick<Verdict, "action" | "by" | "reason" | "question"> & {
  /** The effects that need approval, if a yes can be remembered for them. */
  asking?: Assessed[];
};

const HARMLESS: Assessment = { risk: "R0", reason: "This tool call does not change anything." };

function isListed(call: PreparedCall, list: "allow" | "ask" | "deny", run: Run): boolean {
  const listed = partsOf(call).map(({ tools }) => matchesAny(tools, run.settings.get("permissions")[list] ?? []));
  return list === "allow" ? listed.every(Boolean) : listed.some(Boolean);
}

/** Auto mode promises not to ask about an ordinary command, so it says what keeps it from that. */
async function whyAsked({ effect, risk, reason }: Assessed, call: PreparedCall, run: Run): Promise<string> {
  if (risk === "R2" && "path" in effect) return reasonForSeveralFiles(call.effects) ?? reason;
  const lacksSandbox = isAuto(run) && run.prefersSandbox && risk === "R3" && effect.kind === "command";
  return [reason, lacksSandbox && (await sandboxFailure(run))].filter(Boolean).join(" ");
}

@injectable()
class RulePolicy implements Policy {
  private readonly remembered = new RememberedApprovals();
  readonly allowedForNow = this.remembered.keys;

  constructor(@inject(PATHS) private readonly paths: Paths) {}

  async judge(call: PreparedCall, run: Run): Promise<Verdict> {
    const { effects, stored, asking, ...ruling } = await this.rule(call, run);
    if (ruling.action === "allow" && stored.length)
      (await run.scope.find(PERMISSION_RULES))?.markUsed(effects.flatMap((each) => rulesUsedBy(each, stored)));
    const segments = ruling.question ? [] : effects.flatMap((effect) => effect.segments ?? []);
    const configuration = effects.flatMap((effect) => effect.configuration ?? []);
    const offers = asking ? (await ruleOffers(call, asking, run)).map(({ id, text }) => ({ id, text })) : [];
    return {
      ...ruling,
      risk: (riskiest(effects) ?? HARMLESS).risk,
      segments: segments.length > 1 ? segments : undefined,
      // Where no rule can be stored, this very thing can be allowed until the workspace closes.
      rememberAs: offers[0]?.text ?? (asking && !call.access ? this.remembered.offer(asking) : undefined),
      offers: offers.length ? offers : undefined,
      configuration: configuration.length ? configuration : undefined,
    };
  }

  asksFor(run: Run, inSandbox: boolean): { edits: boolean; commands: boolean } {
    const { asksFrom } = thresholdOf(run);
    return { edits: asksFrom <= "R2", commands: asksFrom <= "R3" && !(inSandbox && trustsSandbox(run)) };
  }

  async remember(call: PreparedCall, run: Run, id?: Offer["id"]): Promise<void> {
    const { effects, asking } = await this.rule(call, run);
    const offers = asking ? await ruleOffers(call, asking, run) : [];
    if (!offers.length || id === "window") return this.remembered.add(effects);
    const offer = offers.find((each) => !id || each.id === id);
    await (await run.scope.find(PERMISSION_RULES))?.add(offer?.rules ?? []);
  }

  private async rule(call: PreparedCall, run: Run): Promise<Ruling & { effects: Assessed[]; stored: StoredRule[] }> {
    const mayNeedRules =
      thresholdOf(run).asksFrom <= "R3" &&
      call.effects.some((effect) => effect.kind === "command" && !isAllowedBySandbox(effect, run));
    const stored = (mayNeedRules && (await run.scope.find(PERMISSION_RULES))?.list()) || [];
    const effects = await Promise.all(
      call.effects.map(async (effect) => ({
        ...(await assess(effect, this.paths, run, allowancesFor(effect, stored, run))),
        effect,
      })),
    );
    const ruling = (await this.refusal(call, effects, run)) ?? (await this.permission(call, effects, run));
    return { ...ruling, effects, stored };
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
    const failure = call.effects.some(isSandboxed) && (await sandboxFailure(run));
    if (!failure) return undefined;
    return {
      action: "deny",
      by: "sandbox",
      reason: `${failure} No command can run until the user fixes this or turns off the sandbox setting. File tools still work.`,
    };
  }

  private async permission(call: PreparedCall, effects: Assessed[], run: Run): Promise<Ruling> {
    const opinions = [];
    for (const guard of await loadAll(run.scope, TOOL_GUARDS)) opinions.push(await guard(call, run));
    const objection =
      opinions.find((each) => each?.action === "deny") ?? opinions.find((each) => each?.action === "ask");
    const question = objection?.action !== "deny" && sandboxQuestion(call);
    if (question) return { action: "ask", by: "sandbox", ...question, asking: call.access && effects };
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
    if (cause) return { action: "ask", by, reason: await whyAsked(cause, call, run), asking };
    const worst = riskiest(effects);
    if (!worst)
      return { action: forTool || asksFrom > "R0" ? "allow" : "ask", by: forTool ?? by, reason: HARMLESS.reason };
    return { action: "allow", by: grantFor(worst) ?? by, reason: worst.reason };
  }

  private grantFor(effect: Assessed, run: Run): string | undefined {
    if (effect.isTrusted) return grantOf(effect, run);
    if (effect.trustedBy) return `rule:${effect.trustedBy}`;
    if (this.remembered.has(effect)) return "remembered";
    return isAllowedBySandbox(effect.effect, run) ? "sandbox" : undefined;
  }
}

export function activate(context: PluginContext): void {
  context.provide(POLICY, context.create(RulePolicy));
  context.bind(TOOL_STAGES, "consent", trustApprovedScripts);
}
