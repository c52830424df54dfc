import { join } from "node:path";
import type { PluginContext } from "#kernel/api";
import { GRAMMARS } from "#kernel/contracts/grammars";
import { HOST } from "#kernel/contracts/kernel";
import { WasmGrammars } from "./wasm-grammars.ts";

export function activate(context: PluginContext): void {
  context.provide(GRAMMARS, new WasmGrammars(join(context.get(HOST).productRoot, "grammars")));
}
