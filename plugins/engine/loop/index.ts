import { inject, injectable, type PluginContext, SleepyError } from "#kernel/api";
import { type RequestBuilder, REQUESTS } from "#kernel/contracts/context";
import { type Model, type ModelDelta, type ModelReply, MODELS, type Models } from "#kernel/contracts/models";
import { LOOP, type Loop, pauseOf, type Run } from "#kernel/contracts/runs";
import { TOOLBOX, type Toolbox } from "#kernel/contracts/tools";
import { CallIds } from "./call-ids.ts";
import { STOPPED, UnfinishedReplies } from "./unfinished-replies.ts";

/** The steps taken before the approval that this run continues from, if there was one. */
function stepsTaken({ countsFrom, thread }: Run): number {
  return countsFrom
    ? thread.activeEvents.filter(({ type, seq }) => type === "assistant" && seq > countsFrom.seq).length
    : 0;
}

@injectable()
class AgentLoop implements Loop {
  constructor(
    @inject(MODELS) private readonly models: Models,
    @inject(REQUESTS) private readonly requests: RequestBuilder,
    @inject(TOOLBOX) private readonly toolbox: Toolbox,
  ) {}

  async run(run: Run): Promise<void> {
    const model = await this.models.open(undefined, run);
    const hooks = await run.hooks();
    const ids = new CallIds(run.thread.events);
    const unfinished = new UnfinishedReplies();
    const limit = Math.min(run.settings.get("maxSteps") || Infinity, run.agent.maxSteps ?? Infinity);
    await this.prepareToResume(run);
    for (let step = stepsTaken(run); step < limit; step++) {
      run.signal.throwIfAborted();
      await run.takeSteering();
      for (const hook of hooks) await hook.beforeRequest?.(run);
      const reply = await this.request(model, ids, run);
      await this.toolbox.runCalls(reply.calls, run);
      run.signal.throwIfAborted();
      for (const hook of hooks) await hook.afterStep?.(reply, run);
      let reminder = unfinished.reminderFor(reply);
      if (!reminder && (reply.calls.length || (await run.takeSteering()))) continue;
      for (const hook of hooks) reminder ??= await hook.beforeFinish?.(run);
      if (!reminder) return;
      run.log.append({ type: "reminder", text: reminder });
    }
    throw new SleepyError({
      code: "paused.steps",
      problem: `The run reached its limit of ${limit} ${limit === 1 ? "step" : "steps"}.`,
      next: "Continue the thread, or increase maxSteps.",
      actions: [{ label: "Continue", command: ["continue"] }],
    });
  }

  /** Brings a resumed thread to where the model can be asked. */
  private async prepareToResume(run: Run): Promise<void> {
    await this.toolbox.runCalls(run.openCalls(), run);
    const last = run.thread.activeEvents.findLast(
      ({ type }) => type === "user" || type === "reminder" || type === "assistant",
    );
    if (last?.type === "assistant" && !last.calls.length) run.log.append({ type: "reminder", text: STOPPED });
  }

  private async request(model: Model, ids: CallIds, run: Run): Promise<ModelReply> {
    let streamed = "";
    const onDelta = (delta: ModelDelta): void => {
      if (delta.type === "restart") streamed = "";
      else if (delta.type === "text-delta") streamed += delta.text;
      run.emit(delta);
    };
    let reply: ModelReply;
    try {
      reply = await model.complete(await this.requests.build(run), { signal: run.signal, onDelta, run, isStep: true });
    } catch (error) {
      // What the user read before stopping stays in the thread; half of a failed answer does not.
      if (run.signal.aborted && streamed && !pauseOf(run.signal))
        run.log.append({ type: "assistant", text: streamed, calls: [], finish: "cancelled", model: model.name });
      else run.emit({ type: "restart" });
      throw error;
    }
    const whole = { ...reply, calls: reply.finish === "stop" ? ids.assign(reply.calls) : [] };
    run.log.append({ type: "assistant", ...whole });
    return whole;
  }
}

export function activate(context: PluginContext): void {
  context.provide(LOOP, context.create(AgentLoop));
}
