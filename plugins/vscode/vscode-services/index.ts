import type { ExtensionContext } from "vscode";
import type { PluginContext } from "#kernel/api";
import { AGENT_SAVES } from "#kernel/contracts/editor";
import { EDITOR_BUFFERS } from "#kernel/contracts/files";
import { EXTENSION_CONTEXT } from "#kernel/contracts/front-ends";
import { HOST_SECRETS } from "#kernel/contracts/secrets";
import { Buffers } from "./buffers.ts";

export function activate(context: PluginContext): void {
  const { secrets } = context.get(EXTENSION_CONTEXT) as ExtensionContext;
  const buffers = new Buffers();
  context.provide(EDITOR_BUFFERS, buffers);
  context.provide(AGENT_SAVES, buffers);
  context.provide(HOST_SECRETS, {
    names: async () => secrets.keys(),
    get: async (name) => secrets.get(name),
    set: async (name, value) => secrets.store(name, value),
    delete: async (name) => secrets.delete(name),
  });
}
