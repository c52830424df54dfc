import type { PluginContext } from "#kernel/api";
import { MODEL_FACTS, MODELS, OPTIONAL_PARAMETERS } from "#kernel/contracts/models";
import { Catalog } from "./catalog.ts";
import { FactsFile } from "./facts-file.ts";
import { optionalParameters } from "./parameters.ts";

export function activate(context: PluginContext): void {
  const facts = context.create(FactsFile);
  context.provide(MODEL_FACTS, facts);
  context.provide(OPTIONAL_PARAMETERS, optionalParameters(facts, context.scope.settings));
  context.provide(MODELS, new Catalog(context.scope, facts));
}
