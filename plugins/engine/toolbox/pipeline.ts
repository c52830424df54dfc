import {
  actionsOf,
  blocksOf,
  codeOf,
  commandText,
  contentHash,
  outputFilterOf,
  messageOf,
  partsOf,
  recordOf,
  SleepyError,
} from "#kernel/api";
import type { EventData, EventOf } from "#kernel/contracts/events";
import { FILES } from "#kernel/contracts/files";
import { HOST, WORKSPACE } from "#kernel/contracts/kernel";
import type { ToolCall } from "#kernel/contracts/models";
import { pauseOf, type Run } from "#kernel/contracts/runs";
import {
  type Decision,
  type Effect,
  type EffectRecord,
  type Plan,
  POLICY,
  type PreparedCall,
  TOOL_STAGES,
  type ToolContext,
  type ToolResult,
  type Verdict,
} from "#kernel/contracts/tools";
import { accessNeededBy } from "./access.ts";
import { fingerprintOf, recordEffects } from "./effect-records.ts";
import { readInput } from "./input.ts";
import { capOutput, executeInTime, untilAborted } from "./limits.ts";
import { afterRewrite, beforeApproval, rewrittenInput } from "./run-hook-verdicts.ts";
import { type ListedTool, namesOf, type ToolList, whyForbidden } from "./tool-list.ts";

type CallOutcome = Pick<EventData["tool-result"], "status" | "refusal" | "durationMs" | "actions"> & ToolResult;

type Work = () => Promise<ToolResult>;

interface Judged {
  plan: Plan;
  prepared: PreparedCall;
  verdict: Verdict;
}

/** Ends a call that did not get its approval. */
class Refused extends Error {
  constructor(readonly outcome: CallOutcome) {
    super(outcome.text);
  }
}

/** The fingerprint of a stage's request, which an earlier approval of the same call must not answer. */
const confirmationOf = (prepared: PreparedCall): string => contentHash(fingerprintOf(prepared), "confirmation");

/** Takes one call from the model's words to a logged result. */
export class CallPipeline {
  /** Until the filters have loaded, nothing has run whose output could need them. */
  private filter: (text: string) => string = (text) => text;
  private entry: ListedTool | undefined;
  private rewrites: object[] = [];

  constructor(
    private readonly call: ToolCall,
    private readonly tools: ToolList,
    private readonly run: Run,
    private readonly mayAsk = true,
  ) {}

  async finish(): Promise<EventData["tool-result"]> {
    const { run, call } = this;
    const { status, text, images, details, actions, refusal, durationMs } = await this.attemptUntilUnblocked()
      .catch((error: unknown) => this.outcomeOf(error))
      .then((outcome) => this.unlessPaused(outcome));
    const stored = images?.map(({ mediaType, base64 }) => ({
      mediaType,
      blob: run.log.saveBlob(Buffer.from(base64, "base64"), mediaType.split("/")[1] ?? "bin"),
    }));
    return run.log.append({
      type: "tool-result",
      callId: call.id,
      tool: call.name,
      status,
      text: capOutput(this.filter(text), run),
      images: stored,
      attachments: run.attachedTo(call.id),
      details: this.filterShown(details),
      display: this.entry?.display,
      actions,
      refusal,
      durationMs,
    });
  }

  private get blocks(): EventOf<"tool-blocked">[] {
    return blocksOf(this.call.id, this.run.thread.activeEvents);
  }

  /** The user did not stop a call that a pause has cut off. If it has not started, it runs when the run resumes. */
  private unlessPaused(outcome: CallOutcome): CallOutcome {
    const pause = outcome.status === "cancelled" && pauseOf(this.run.signal);
    if (!pause) return outcome;
    if (outcome.durationMs === undefined) throw pause;
    const note =
      "[This call was stopped because the conversation moved to the background. Nobody rejected it. It may have had all, some or none of its effects. Check that, and repeat it if you still need it.]";
    return { ...outcome, status: "interrupted", text: `${outcome.text}\n${note}`.trim() };
  }

  private outcomeOf(error: unknown): CallOutcome {
    if (error instanceof Refused) return error.outcome;
    if (pauseOf(this.run.signal)) return { status: "cancelled", text: "" };
    if (this.run.signal.aborted) {
      const output = this.blocks.at(-1)?.text;
      const text = output
        ? `${output}\n[The user stopped the turn.]`
        : "The user stopped the turn before this call finished.";
      return { status: "cancelled", text };
    }
    if (codeOf(error)?.startsWith("paused.") || codeOf(error) === "thread.unwritable") throw error;
    const actions = actionsOf(recordOf(error));
    if (!actions.length) return { status: "failed", text: messageOf(error) };
    const commands = actions.map(({ command }) => `/${commandText(command)}`).join(" or ");
    return { status: "failed", text: `${messageOf(error)} The user can run ${commands} in the chat.`, actions };
  }

  /** The data of a tool's view reaches the screen, so it passes the output filters too. */
  private filterShown(details: ToolResult["details"]): ToolResult["details"] {
    const key = this.entry?.data.view?.from;
    if (!key || details?.[key] === undefined) return details;
    const filtered = (_: string, value: unknown): unknown => (typeof value === "string" ? this.filter(value) : value);
    return { ...details, [key]: JSON.parse(JSON.stringify(details[key], filtered) ?? "null") as unknown };
  }

  /** Judges the model's call, and then each version that a run hook makes of it. */
  private async judge(): Promise<Judged | CallOutcome> {
    const { run, call } = this;
    // A hook may write other arguments each time, and then no approval would ever fit them.
    const asked = this.lastInStep("approval-request")?.rewrites;
    this.rewrites = [];
    let judged = await this.prepareAndJudge(call.arguments);
    for (let count = 0; "verdict" in judged && judged.verdict.action !== "deny"; count++) {
      const fresh = await rewrittenInput(judged.prepared, run, count);
      if (!fresh) break;
      const input = asked?.[count] ?? fresh;
      this.rewrites.push(input);
      const next = await this.prepareAndJudge(JSON.stringify(input), true);
      judged = "verdict" in next ? { ...next, verdict: afterRewrite(judged.verdict, next.verdict) } : next;
    }
    if ("status" in judged || judged.verdict.action !== "ask" || this.lastInStep("approval")) return judged;
    return { ...judged, verdict: await beforeApproval(judged.prepared, judged.verdict, run) };
  }

  private async prepareAndJudge(text: string, isRewritten?: boolean): Promise<Judged | CallOutcome> {
    const { run, call } = this;
    const entry = (this.entry = await this.tools.find(call.name));
    const denied = (reason: string): CallOutcome => ({
      status: "denied",
      text: `${call.name} was denied. ${reason}`,
      refusal: { title: call.name, risk: "R5", by: "agent" },
    });
    const forbidden = whyForbidden(namesOf(entry.data), run);
    if (forbidden) return denied(forbidden);
    const input = await readInput(text, entry, await run.scope.get(HOST));
    this.filter = await outputFilterOf(run);

    const plan = await (await entry.load()).prepare(input as never, run);
    // Silence from someone else's tool does not show that it is harmless.
    const effects: Effect[] =
      plan.effects?.length || entry.builtIn
        ? plan.effects
        : [{ kind: "other", description: `Calls ${call.name} with ${text}` }];
    const prepared: PreparedCall = {
      id: call.id,
      tool: call.name,
      input,
      title: this.filter(plan.title ?? call.name),
      effects,
      isRewritten,
      parts: plan.parts,
      access: accessNeededBy(this.blocks),
    };
    for (const { tools } of plan.parts ? partsOf(prepared) : []) {
      const reason = whyForbidden(tools, run);
      if (reason) return denied(`It does the work of ${tools[0]}. ${reason}`);
    }
    return { plan, prepared, verdict: await (await run.scope.get(POLICY)).judge(prepared, run) };
  }

  /** A block is logged, so that the next attempt asks about it, in this process or after a pause. */
  private async attemptUntilUnblocked(): Promise<CallOutcome> {
    const { run, call } = this;
    for (;;) {
      const outcome = await this.attempt();
      if (!outcome.blocked || !this.mayAsk || run.signal.aborted) return outcome;
      const text = capOutput(this.filter(outcome.text), run);
      run.log.append({ type: "tool-blocked", callId: call.id, ...outcome.blocked, text });
    }
  }

  private async attempt(): Promise<CallOutcome> {
    const { run, call } = this;
    run.signal.throwIfAborted();
    const judged = await untilAborted(this.judge(), run.signal);
    if ("status" in judged) return judged;
    const { plan, prepared, verdict } = judged;
    if (verdict.action === "deny") {
      const refusal = { title: prepared.title, risk: verdict.risk, by: verdict.by };
      return { status: "denied", text: `${call.name} was denied. ${verdict.reason}`, refusal };
    }
    const { root } = await run.scope.get(WORKSPACE);
    const records = await recordEffects(prepared.effects, root, this.filter);
    const last = this.lastInStep("approval");
    // A stage's request comes after policy's and shows the whole call, so its approval covers both.
    let isApproved = Boolean(last?.approved && last.fingerprint === confirmationOf(prepared));
    // A rejection given while the run was paused applies even if the run resumes in a looser mode.
    if (!isApproved && (verdict.action === "ask" || plan.alwaysAsk || last?.approved === false)) {
      const { remember, offer } = await this.ask(prepared, verdict, records, fingerprintOf(prepared));
      if (remember && verdict.rememberAs) await (await run.scope.get(POLICY)).remember(prepared, run, offer);
      isApproved = true;
    }
    if (isApproved) await this.confirmUnchanged(prepared.effects);
    if (isApproved) prepared.approvedConfiguration = verdict.configuration;

    const confirm = async (reason: string, rememberAs?: string): Promise<Decision> => {
      const asking = { risk: verdict.risk, by: verdict.by, reason, rememberAs };
      const decision = await this.ask(prepared, asking, records, confirmationOf(prepared));
      isApproved = true;
      return decision;
    };
    let started: number | undefined;
    const start = (): void => {
      run.signal.throwIfAborted();
      run.log.append({
        type: "tool-start",
        callId: call.id,
        tool: call.name,
        title: prepared.title,
        risk: verdict.risk,
        allowedBy: isApproved ? "user" : verdict.by,
        effects: records,
        actions: plan.actions,
      });
      started = Date.now();
    };
    run.signal.throwIfAborted();
    const outcome = await this.execute(prepared, plan, { confirm, start }).catch((error: unknown) =>
      this.outcomeOf(error),
    );
    return { ...outcome, durationMs: started && Date.now() - started };
  }

  private lastInStep<Type extends "approval" | "approval-request">(type: Type): EventOf<Type> | undefined {
    const last = this.run.thread.activeEvents.findLast(
      (event) =>
        event.type === "assistant" || (event.type === type && "callId" in event && event.callId === this.call.id),
    );
    return last?.type === type ? (last as EventOf<Type>) : undefined;
  }

  /** Throws unless the user approves. */
  private async ask(
    { id, tool, title, effects }: PreparedCall,
    { risk, by, reason, segments, rememberAs, offers, question }: Omit<Verdict, "action">,
    records: EffectRecord[],
    fingerprint: string,
  ): Promise<Decision> {
    if (!this.mayAsk) {
      const text = "This call needs approval, but the user is not available.";
      throw new Refused({ status: "denied", text, refusal: { title, risk, by } });
    }
    const asked = { risk, reason: this.filter(reason), segments, rememberAs, offers, question };
    const saved = JSON.stringify(this.rewrites);
    // The model's own arguments are in the log already, with any secret that they have.
    const addsSecret = this.filter(saved) !== saved && this.filter(this.call.arguments) === this.call.arguments;
    const rewrites = this.rewrites.length && !addsSecret ? this.rewrites : undefined;
    const decision = await this.run.approve(
      { callId: id, tool, title, ...asked, effects: records, fingerprint, rewrites },
      effects,
    );
    if (decision.approved) return decision;
    const note = decision.note ? ` They said: ${decision.note}` : "";
    const block = this.blocks.at(-1);
    if (block) throw new Refused({ status: "failed", text: `${block.text}\n[The user did not allow that.${note}]` });
    const text = `The user rejected this call, so it was not run.${note}`;
    throw new Refused({ status: "rejected", text, refusal: { title, risk, by: "user" } });
  }

  // The user can keep typing while an approval waits, and their work must survive.
  private async confirmUnchanged(effects: Effect[]): Promise<void> {
    for (const effect of effects) {
      // A move checks for itself: where letter case is ignored, its new name may already open the file.
      if (effect.kind !== "file.write" || effect.movedFrom) continue;
      const now = await (await this.run.scope.get(FILES)).read(effect.path);
      if (now && effect.before ? now.equals(effect.before) : now === effect.before) continue;
      throw new SleepyError({
        code: "file.changed",
        problem: `${effect.path} changed while waiting for approval, so it was not edited.`,
        next: "Read it again, then redo the change.",
      });
    }
  }

  private async execute(
    prepared: PreparedCall,
    plan: Plan,
    { confirm, start }: { confirm: ToolContext["confirm"]; start: () => void },
  ): Promise<CallOutcome> {
    const { run, call } = this;
    const context: ToolContext = {
      callId: call.id,
      call: prepared,
      run,
      signal: run.signal,
      output: (text) => run.emit({ type: "tool-output", callId: call.id, text: this.filter(text) }),
    };
    const stages = (await run.scope.contributions(TOOL_STAGES)).filter(
      ({ data }) => !data.effects || prepared.effects.some(({ kind }) => data.effects?.includes(kind)),
    );
    const wrap = async (work: Work, beforeStart: boolean): Promise<Work> => {
      let next = work;
      for (const contribution of stages.filter(({ data }) => Boolean(data.beforeStart) === beforeStart).toReversed()) {
        const [stage, inner] = [await contribution.load(), next];
        next = () => stage(prepared, beforeStart ? { ...context, confirm } : context, inner);
      }
      return next;
    };
    const started = await wrap(() => executeInTime(plan, context), false);
    const whole = await wrap(async () => (start(), started()), true);
    const result = await whole();
    return { ...result, status: !result.failed ? "done" : run.signal.aborted ? "cancelled" : "failed" };
  }
}
