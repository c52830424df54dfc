import { join } from "node:path";
import { inject, injectable, type PluginContext } from "#kernel/api";
import { GRAMMARS } from "#kernel/contracts/grammars";
import { HOST, type Host } from "#kernel/contracts/kernel";
import { WasmGrammars } from "./wasm-grammars.ts";

@injectable()
class ShippedGrammars extends WasmGrammars {
  constructor(@inject(HOST) host: Host) {
    super(join(host.productRoot, "grammars"));
  }
}

export function activate(context: PluginContext): void {
  context.provide(GRAMMARS, context.create(ShippedGrammars));
}
