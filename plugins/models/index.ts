import type { PluginContext } from "#kernel/api";
import { HOST } from "#kernel/contracts/kernel";
import { MODEL_FACTS, MODELS } from "#kernel/contracts/models";
import { Catalog } from "./catalog.ts";
import { FactsFile } from "./facts-file.ts";

export function activate(context: PluginContext): void {
  const facts = new FactsFile(context.get(HOST).home);
  context.provide(MODEL_FACTS, facts);
  context.provide(MODELS, new Catalog(context.scope, facts));
}
