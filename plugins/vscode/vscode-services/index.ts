import type { PluginContext } from "#kernel/api";
import { AGENT_SAVES } from "#kernel/contracts/editor";
import { EDITOR_BUFFERS } from "#kernel/contracts/files";
import { HOST_SECRETS } from "#kernel/contracts/secrets";
import { Buffers } from "./buffers.ts";
import { EditorSecrets } from "./secrets.ts";

export function activate(context: PluginContext): void {
  const [buffers, secrets] = [new Buffers(), context.create(EditorSecrets)];
  const following = secrets.followChanges();
  context.onDispose(() => following.dispose());
  context.provide(EDITOR_BUFFERS, buffers);
  context.provide(AGENT_SAVES, buffers);
  context.provide(HOST_SECRETS, secrets);
}
