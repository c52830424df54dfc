import { inject, injectable, SleepyError } from "#kernel/api";
import { HOST, type Host } from "#kernel/contracts/kernel";
import {
  type CallOptions,
  MODEL_FACTS,
  type ModelFacts,
  type ModelInfo,
  type ModelReply,
  type ModelRequest,
  type Provider,
} from "#kernel/contracts/models";
import { SETTINGS, type Settings } from "#kernel/contracts/settings";
import { SET_UP_ACTION } from "./actions.ts";
import type { Engine } from "./engine.ts";

@injectable()
export class LocalProvider implements Provider {
  private engine?: Promise<Engine>;

  constructor(
    @inject(HOST) private readonly host: Host,
    @inject(SETTINGS) private readonly settings: Settings,
    @inject(MODEL_FACTS) private readonly facts: ModelFacts,
  ) {}

  async isConnected(): Promise<boolean> {
    return this.names().length > 0;
  }

  async defaultModel(): Promise<string | undefined> {
    return this.names()[0];
  }

  describe(id: string): Partial<ModelInfo> {
    return {
      address: this.pathOf(id),
      contextWindow: this.settings.get("localContextWindow"),
      price: { input: 0, output: 0 },
      // The runtime's own function calling makes the model fill in every optional argument.
      toolsInPrompt: true,
    };
  }

  async listModels(): Promise<ModelInfo[]> {
    return this.names().map((id) => ({ ...this.describe(id), provider: "local", id }));
  }

  async complete(id: string, request: ModelRequest, options: CallOptions): Promise<ModelReply> {
    this.engine ??= import("./engine.ts").then(({ Engine }) => new Engine(this.host, this.settings, this.facts));
    return (await this.engine).complete(id, this.pathOf(id), request, options);
  }

  async unload(): Promise<void> {
    await (await this.engine)?.unload();
  }

  private names(): string[] {
    return Object.keys(this.settings.get("localModels"));
  }

  /** Paths come only from the user's settings, so that a project cannot make SleepyCode load its own file. */
  private pathOf(id: string): string {
    const path = new Map(Object.entries(this.settings.get("localModels"))).get(id.replace(/\.gguf$/i, ""));
    if (path) return path;
    throw new SleepyError({
      code: "model.unknown",
      problem: `There is no local model "${id}".`,
      next: `Choose ${this.names().join(" or ")}, or add a GGUF file as a new local model.`,
      actions: [SET_UP_ACTION],
    });
  }
}
