import type { PluginContext } from "#kernel/api";
import { EDITOR_ACTIONS } from "#kernel/contracts/editor";
import { EDITOR_KIT } from "#kernel/contracts/editor-kit";
import { Kit } from "./kit.ts";
import type { RowNode } from "./rows.ts";

export function activate(context: PluginContext): void {
  context.provide(EDITOR_KIT, context.create(Kit));
  for (const { name } of context.manifest.contributes?.[EDITOR_ACTIONS] ?? [])
    context.bind(EDITOR_ACTIONS, name, (node) => (node as RowNode | undefined)?.handlers[name]?.());
}
