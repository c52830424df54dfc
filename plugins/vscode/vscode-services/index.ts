import type { ExtensionContext } from "vscode";
import { inject, injectable, type PluginContext } from "#kernel/api";
import { AGENT_SAVES } from "#kernel/contracts/editor";
import { EDITOR_BUFFERS } from "#kernel/contracts/files";
import { EXTENSION_CONTEXT } from "#kernel/contracts/front-ends";
import { HOST_SECRETS } from "#kernel/contracts/secrets";
import { Buffers } from "./buffers.ts";

@injectable()
class EditorSecrets {
  constructor(@inject(EXTENSION_CONTEXT) private readonly extension: ExtensionContext) {}

  async names(): Promise<string[]> {
    return this.extension.secrets.keys();
  }

  async get(name: string): Promise<string | undefined> {
    return this.extension.secrets.get(name);
  }

  async set(name: string, value: string): Promise<void> {
    await this.extension.secrets.store(name, value);
  }

  async delete(name: string): Promise<void> {
    await this.extension.secrets.delete(name);
  }
}

export function activate(context: PluginContext): void {
  const buffers = new Buffers();
  context.provide(EDITOR_BUFFERS, buffers);
  context.provide(AGENT_SAVES, buffers);
  context.provide(HOST_SECRETS, context.create(EditorSecrets));
}
