import { relative, sep } from "node:path";
import { brokenPackage, loadAll, messageOf, scriptName, SleepyError } from "#kernel/api";
import { CHANGES } from "#kernel/contracts/changes";
import type { RunOutcome, UserInput } from "#kernel/contracts/events";
import type { Hook } from "#kernel/contracts/hooks";
import { WORKSPACE } from "#kernel/contracts/kernel";
import type { Run } from "#kernel/contracts/runs";
import { SHELL } from "#kernel/contracts/shell";
import { OUTPUT_FILTERS, type PreparedCall, type ToolGuard, type ToolResult } from "#kernel/contracts/tools";
import { CLAUDE } from "./claude-protocol.ts";
import { type HookFile, hooksInForce, isGuard, lapsedGuard, untrustedScript, whyUntrusted } from "./in-force.ts";
import { fits } from "./match.ts";
import type { Moment, Say } from "./moment.ts";
import { OWN } from "./own-protocol.ts";

const DEFAULT_TIMEOUT_SECONDS = 60;
/** How often hooks may send the model back to work in one run. */
const MAX_SENT_BACK = 5;
const NOT_FINISHED = "says that the work is not finished";
const BLOCKED = "hook.blocked";

type Heard = Say & { name: string };

const wordsOf = ({ name, message }: Heard, verb: string): string =>
  `The hook "${name}" ${verb}.${message ? ` ${message}` : ""}`;
const contextOf = (heard: Heard[]): string => heard.flatMap(({ context }) => context ?? []).join("\n");
const blocked = (problem: string): SleepyError => new SleepyError({ code: BLOCKED, problem, command: "hooks list" });
const blockIn = (heard: Heard[]): Heard | undefined => heard.find(({ action }) => action === "block");

/** The hooks of one run, and what their answers mean at each moment. */
export class HookRunner {
  private readonly hooks: HookFile[];
  private readonly lapsedGuard?: HookFile;
  private readonly skipped = new Set<HookFile>();
  private sentBack: number;
  /** Why the run ends after the step in hand. */
  private stopped?: string;

  constructor(
    present: HookFile[],
    lapsed: HookFile[],
    private readonly run: Run,
  ) {
    this.hooks = hooksInForce(present, lapsed, run.settings);
    this.lapsedGuard = lapsedGuard(lapsed, run.settings);
    // What hooks said before an approval still counts after it.
    const earlier = run.thread.activeEvents.filter(({ seq }) => seq > (run.countsFrom?.seq ?? Infinity));
    this.sentBack = earlier.filter((event) => event.type === "reminder" && event.text.includes(NOT_FINISHED)).length;
    this.stopped = earlier.filter((event) => event.type === "notice").find(({ code }) => code === BLOCKED)?.text;
  }

  has(moment: Hook["on"]): boolean {
    return this.hooks.some(({ data }) => data.on === moment);
  }

  /** A run must not go on without a guard that the user relies on. */
  async requireTrust(): Promise<void> {
    if (!this.lapsedGuard) return;
    const { name, path, waitsFor } = this.lapsedGuard;
    const { configRoot } = await this.run.scope.get(WORKSPACE);
    const broken = waitsFor && brokenPackage(waitsFor);
    if (broken)
      throw new SleepyError({
        code: "config.untrusted-guard",
        problem: `The hook "${name}" guards runs, and its script cannot be read, so SleepyCode does not run.`,
        next: broken,
      });
    throw new SleepyError({
      code: "config.untrusted-guard",
      problem: `${scriptName(relative(configRoot, waitsFor ?? path))} was changed or removed after you trusted it. The hook "${name}" needs it to guard runs, so SleepyCode does not run.`,
      next: 'Read the change, then run "sleepycode trust" to accept it.',
    });
  }

  async beforeTool(call: PreparedCall): ReturnType<ToolGuard> {
    const heard = await this.hear("before-tool", await this.callFields(call));
    const strongest =
      blockIn(heard) ?? heard.find(({ action }) => action === "ask") ?? heard.find(({ action }) => action === "allow");
    if (!strongest?.action || strongest.action === "warn") return undefined;
    const verbs = { block: "blocked it", ask: "asks first", allow: "allows it" };
    const action = strongest.action === "block" ? "deny" : strongest.action;
    return { action, by: `hook:${strongest.name}`, reason: wordsOf(strongest, verbs[strongest.action]) };
  }

  async afterTool(call: PreparedCall, result: ToolResult): Promise<ToolResult> {
    if (this.run.signal.aborted) return result;
    const heard = await this.hear("after-tool", {
      ...(await this.callFields(call)),
      result: { text: result.text, failed: result.failed ?? false },
    });
    const objections = heard
      .filter(({ action }) => action === "block")
      .map((each) => wordsOf(each, "objects to the result"));
    return { ...result, text: [result.text, ...objections, contextOf(heard)].filter(Boolean).join("\n") };
  }

  async onPrompt(input: UserInput): Promise<UserInput> {
    const text = contextOf(this.unlessBlocked(await this.hear("prompt", { prompt: input.text }), "blocked the prompt"));
    return text
      ? { ...input, attachments: [...(input.attachments ?? []), { label: "Hook output", text, automatic: true }] }
      : input;
  }

  async onStart(): Promise<void> {
    const text = contextOf(this.unlessBlocked(await this.hear("run-start", {}), "blocked the run"));
    // A resumed run must answer its open calls before anything else is said.
    if (text && !this.run.openCalls().length) this.run.log.append({ type: "reminder", text });
  }

  /** A hook that says to stop does so once the step in hand is logged. */
  stopIfTold(): void {
    if (this.stopped) throw blocked(this.stopped);
  }

  /** The step may pause for an approval first, and then it is another run that must stop. */
  logStop({ status }: RunOutcome): void {
    if (this.stopped && status === "paused")
      this.run.log.append({ type: "notice", level: "warning", text: this.stopped, code: BLOCKED });
  }

  async beforeFinish(): Promise<string | undefined> {
    const block = blockIn(await this.hear("before-finish", { repeated: this.sentBack > 0 }));
    if (!block || block.stop) return undefined;
    if (++this.sentBack > MAX_SENT_BACK) this.unlessBlocked([block], `still objects after ${MAX_SENT_BACK} tries`);
    return wordsOf(block, NOT_FINISHED);
  }

  async beforeCompact(cause: string): Promise<void> {
    this.unlessBlocked(await this.hear("before-compact", { status: cause }), "blocked compaction");
  }

  async onEnd({ status }: RunOutcome): Promise<void> {
    this.unlessBlocked(await this.hear("run-end", { status }), "failed");
  }

  private unlessBlocked(heard: Heard[], verb: string): Heard[] {
    const block = blockIn(heard);
    if (block) throw blocked(wordsOf(block, verb));
    return heard;
  }

  private async callFields({ id, tool, input, effects }: PreparedCall): Promise<Partial<Moment>> {
    const { root } = await this.run.scope.get(WORKSPACE);
    const paths = effects.flatMap((effect) =>
      "path" in effect ? [relative(root, effect.path).replaceAll(sep, "/")] : [],
    );
    const command = effects.find((effect) => effect.kind === "command")?.command;
    return { tool, callId: id, input, paths, command };
  }

  private async hear(event: Hook["on"], fields: Partial<Moment>): Promise<Heard[]> {
    const { scope, thread, agent, log } = this.run;
    const moment: Moment = {
      event,
      workspace: (await scope.get(WORKSPACE)).root,
      thread: thread.id,
      agent: agent.name,
      ...fields,
    };
    const heard: Heard[] = [];
    for (const file of this.hooks.filter(({ data }) => data.on === event && fits(data, moment))) {
      const hook = file.data;
      const said = hook.run ? await this.ask(file, hook.run, moment) : { action: hook.action };
      const message = [hook.message, said.message].filter(Boolean).join("\n");
      const one: Heard = { ...said, name: hook.name ?? event, message };
      heard.push(one);
      if (one.stop && event !== "before-finish") this.stopped = wordsOf(one, "stopped the run");
      if (one.action === "warn") log.append({ type: "notice", level: "warning", text: wordsOf(one, "warns") });
      if (one.action === "block" && event !== "after-tool" && event !== "run-end") break;
    }
    return heard;
  }

  private async ask(file: HookFile, command: string, moment: Moment): Promise<Say> {
    const [{ run }, hook] = [this, file.data];
    const protocol = hook.claude ? CLAUDE : OWN;
    const request = protocol.request(hook, moment, run);
    if (!request) return {};
    // A command may have changed a script since the run began.
    const workspace = await run.scope.get(WORKSPACE);
    const scripts = workspace.trust.scriptsOf(command);
    const untrusted = untrustedScript(file, scripts);
    if (untrusted) {
      const why = `was not run, because ${whyUntrusted(untrusted, workspace)}`;
      // Here a hook's own "stop" lets the run finish, which a check that was never made must not.
      if (moment.event === "before-finish")
        throw new SleepyError({ code: "config.untrusted-guard", problem: `The hook "${file.name}" ${why}` });
      if (isGuard(hook)) return { action: "block", stop: true, message: `It ${why}` };
      if (!this.skipped.has(file))
        run.log.append({ type: "notice", level: "warning", text: `The hook "${file.name}" ${why}` });
      this.skipped.add(file);
      return {};
    }
    // The run's end is reported after a cancel too.
    const signal = moment.event === "run-end" ? undefined : run.signal;
    const filters = await loadAll(run.scope, OUTPUT_FILTERS);
    const filtered = (text: string): string => filters.reduce((each, filter) => filter(each, run), text);
    const work = async (): Promise<Say> => {
      const options = { cwd: moment.workspace, env: request.env, input: JSON.stringify(request.input), signal };
      const result = await (
        await run.scope.get(SHELL)
      ).script(command, { ...options, timeoutSeconds: hook.timeout ?? DEFAULT_TIMEOUT_SECONDS });
      const said = protocol.read(
        { ...result, stdout: filtered(result.stdout), stderr: filtered(result.stderr) },
        moment,
        hook,
      );
      // A script that the user has not trusted can only tighten policy.
      const mayAllow = scripts.every(({ state }) => state === "trusted");
      return said.action === "allow" && !mayAllow ? { ...said, action: undefined } : said;
    };
    try {
      return await ((await run.scope.find(CHANGES))?.track(run, work, `Hook ${hook.name}`) ?? work());
    } catch (error) {
      signal?.throwIfAborted();
      return { action: "block", message: `It could not be run: ${messageOf(error)}` };
    }
  }
}
