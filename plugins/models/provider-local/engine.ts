import { messageOf, Queue, SleepyError } from "#kernel/api";
import type { Host } from "#kernel/contracts/kernel";
import type { CallOptions, ModelFacts, ModelReply, ModelRequest } from "#kernel/contracts/models";
import type { Settings } from "#kernel/contracts/settings";
import { SET_UP_ACTION } from "./actions.ts";
import { generate } from "./generate.ts";
import type { Chat, Llama } from "./llama-types.ts";
import { loadRuntime } from "./runtime.ts";

/** Keeps one model in memory with what it has read, so that a step pays only for what is new. Requests take turns. */
export class Engine {
  private llama?: Llama;
  private loaded?: { key: string; chat: Chat };
  private readonly queue = new Queue();

  constructor(
    private readonly host: Host,
    private readonly settings: Settings,
    private readonly facts: ModelFacts,
  ) {}

  complete(id: string, path: string, request: ModelRequest, options: CallOptions): Promise<ModelReply> {
    const { signal } = options;
    const turn = this.queue.run(async () => {
      signal.throwIfAborted();
      const chat = await this.load(id, path, signal);
      return generate(chat, `local/${id}`, request, options.run?.settings ?? this.settings, options);
    });
    // The runtime notices a cancel only between batches, which can be a long wait.
    return new Promise((resolve, reject) => {
      const cancel = (): void => reject(signal.reason as Error);
      signal.addEventListener("abort", cancel);
      void turn.then(resolve, reject).finally(() => signal.removeEventListener("abort", cancel));
    });
  }

  async unload(): Promise<void> {
    const { llama } = this;
    [this.llama, this.loaded] = [undefined, undefined];
    await llama?.dispose();
  }

  private async load(id: string, path: string, signal: AbortSignal): Promise<Chat> {
    const { settings } = this;
    const [window, threads] = [settings.get("localContextWindow"), settings.get("localThreads")];
    const key = JSON.stringify([path, window, threads]);
    if (this.loaded?.key === key) return this.loaded.chat;
    await this.unload();
    const runtime = await loadRuntime(this.host);
    try {
      const quiet = { build: "never", skipDownload: true, progressLogs: false, logLevel: "disabled" } as const;
      this.llama = await runtime.getLlama({ ...quiet, maxThreads: threads || undefined });
      const model = await this.llama.loadModel({ modelPath: path, loadSignal: signal });
      const sequence = (await model.createContext({ contextSize: { max: window } })).getSequence();
      this.loaded = { key, chat: new runtime.LlamaChat({ contextSequence: sequence }) };
    } catch (error) {
      signal.throwIfAborted();
      throw new SleepyError({
        code: "config.local-model",
        problem: `${path} could not be loaded: ${messageOf(error).replace(/\.$/, "")}.`,
        next: 'If there is not enough memory, reduce "localContextWindow". Otherwise set up another model.',
        actions: [SET_UP_ACTION],
      });
    }
    // Memory, or the model's training, may allow less than was asked for.
    const { chat } = this.loaded;
    await this.facts.remember({ provider: "local", id, address: path }, { contextWindow: chat.sequence.contextSize });
    return chat;
  }
}
