import { EDITOR_UI, type EditorUi } from "../kernel/contracts/editor.ts";
import { EXTENSION_CONTEXT } from "../kernel/contracts/front-ends.ts";
import type { Host } from "../kernel/contracts/kernel.ts";
import { startProduct } from "./start.ts";

let host: Host | undefined;
let ui: EditorUi | undefined;

export async function activate(context: unknown): Promise<void> {
  host = await startProduct({ kind: "vscode", services: { [EXTENSION_CONTEXT]: context } });
  ui = await host.get(EDITOR_UI);
}

export async function deactivate(): Promise<void> {
  await ui?.close?.();
  await host?.dispose();
}
