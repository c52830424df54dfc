import { relative, sep } from "node:path";
import { loadAll, messageOf, SleepyError } from "#kernel/api";
import { CHANGES } from "#kernel/contracts/changes";
import type { RunOutcome, UserInput } from "#kernel/contracts/events";
import type { Hook } from "#kernel/contracts/hooks";
import { type Contribution, WORKSPACE } from "#kernel/contracts/kernel";
import type { Run } from "#kernel/contracts/runs";
import { SHELL } from "#kernel/contracts/shell";
import { OUTPUT_FILTERS, type PreparedCall, type ToolGuard, type ToolResult } from "#kernel/contracts/tools";
import { CLAUDE } from "./claude-protocol.ts";
import { fits } from "./match.ts";
import type { Moment, Say } from "./moment.ts";
import { OWN } from "./own-protocol.ts";

const DEFAULT_TIMEOUT_SECONDS = 60;
/** How often hooks may send the model back to work in one run. */
const MAX_SENT_BACK = 5;

type Heard = Say & { name: string };

const wordsOf = ({ name, message }: Heard, verb: string): string =>
  `The hook "${name}" ${verb}.${message ? ` ${message}` : ""}`;
const contextOf = (heard: Heard[]): string => heard.flatMap(({ context }) => context ?? []).join("\n");
const blockIn = (heard: Heard[]): Heard | undefined => heard.find(({ action }) => action === "block");

/** The hooks of one run, and what their answers mean at each moment. */
export class HookRunner {
  private readonly hooks: Hook[];
  private sentBack = 0;
  private stopped?: Heard;

  constructor(
    found: Contribution<Hook>[],
    private readonly run: Run,
  ) {
    const isOff = ({ data, path }: Contribution<Hook>): boolean =>
      data.enabled === false || (!run.settings.get("claudeHooks") && path.split(sep).at(-2) === ".claude");
    // A hook that was imported is also still in the file that it came from.
    this.hooks = [
      ...new Map(found.filter((hook) => !isOff(hook)).map(({ data }) => [JSON.stringify(data), data])).values(),
    ];
  }

  has(moment: Hook["on"]): boolean {
    return this.hooks.some(({ on }) => on === moment);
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
  afterStep(): void {
    if (this.stopped) this.unlessBlocked([this.stopped], "stopped the run");
  }

  async beforeFinish(): Promise<string | undefined> {
    const block = blockIn(await this.hear("before-finish", { repeated: this.sentBack > 0 }));
    if (!block || block.stop) return undefined;
    if (++this.sentBack > MAX_SENT_BACK) this.unlessBlocked([block], `still objects after ${MAX_SENT_BACK} tries`);
    return wordsOf(block, "says that the work is not finished");
  }

  async beforeCompact(cause: string): Promise<void> {
    this.unlessBlocked(await this.hear("before-compact", { status: cause }), "blocked compaction");
  }

  async onEnd({ status }: RunOutcome): Promise<void> {
    this.unlessBlocked(await this.hear("run-end", { status }), "failed");
  }

  private unlessBlocked(heard: Heard[], verb: string): Heard[] {
    const block = blockIn(heard);
    if (block) throw new SleepyError({ code: "hook.blocked", problem: wordsOf(block, verb), command: "hooks list" });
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
    for (const hook of this.hooks.filter((each) => each.on === event && fits(each, moment))) {
      const said = hook.run ? await this.ask(hook, hook.run, moment) : { action: hook.action };
      const message = [hook.message, said.message].filter(Boolean).join("\n");
      const one: Heard = { ...said, name: hook.name ?? event, message };
      heard.push(one);
      if (one.stop && event !== "before-finish") this.stopped = one;
      if (one.action === "warn") log.append({ type: "notice", level: "warning", text: wordsOf(one, "warns") });
      if (one.action === "block" && event !== "after-tool" && event !== "run-end") break;
    }
    return heard;
  }

  private async ask(hook: Hook, command: string, moment: Moment): Promise<Say> {
    const { run } = this;
    const protocol = hook.claude ? CLAUDE : OWN;
    const request = protocol.request(hook, moment, run);
    if (!request) return {};
    // The run's end is reported after a cancel too.
    const signal = moment.event === "run-end" ? undefined : run.signal;
    const filters = await loadAll(run.scope, OUTPUT_FILTERS);
    const filtered = (text: string): string => filters.reduce((each, filter) => filter(each, run), text);
    const work = async (): Promise<Say> => {
      const options = { cwd: moment.workspace, env: request.env, input: JSON.stringify(request.input), signal };
      const result = await (
        await run.scope.get(SHELL)
      ).script(command, { ...options, timeoutSeconds: hook.timeout ?? DEFAULT_TIMEOUT_SECONDS });
      return protocol.read(
        { ...result, stdout: filtered(result.stdout), stderr: filtered(result.stderr) },
        moment,
        hook,
      );
    };
    try {
      return await ((await run.scope.find(CHANGES))?.track(run, work, `Hook ${hook.name}`) ?? work());
    } catch (error) {
      signal?.throwIfAborted();
      return { action: "block", message: `It could not be run: ${messageOf(error)}` };
    }
  }
}
