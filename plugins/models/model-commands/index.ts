import type { PluginContext } from "#kernel/api";
import { COMMAND_LIST, HEALTH_CHECKS } from "#kernel/contracts/commands";
import { MODEL_FACTS, MODELS } from "#kernel/contracts/models";
import { chooseFallback, chooseModel } from "./choose.ts";
import { checkModel } from "./health.ts";
import { listModels } from "./list.ts";
import { showTokens } from "./tokens.ts";

export function activate(context: PluginContext): void {
  const models = context.get(MODELS);
  context.bind(COMMAND_LIST, "models", (input) => listModels(models, input));
  context.bind(COMMAND_LIST, "model", (input) => chooseModel(models, input));
  context.bind(COMMAND_LIST, "fallback", (input) => chooseFallback(models, input));
  context.bind(COMMAND_LIST, "tokens", (input) => showTokens(models, input));
  context.bind(HEALTH_CHECKS, "model", (input) => checkModel(models, context.get(MODEL_FACTS), input));
}
