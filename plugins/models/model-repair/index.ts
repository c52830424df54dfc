import type { PluginContext } from "#kernel/api";
import { MODEL_FACTS, MODEL_MIDDLEWARE, MODELS } from "#kernel/contracts/models";
import { RUN_HOOKS } from "#kernel/contracts/runs";
import { fallback } from "./fallback.ts";
import { dropRefusedImages } from "./images.ts";
import { loopGuard } from "./loop-guard.ts";
import { retry } from "./retry.ts";
import { textRepair } from "./text-repair.ts";
import { watchWindow } from "./window.ts";

export function activate(context: PluginContext): void {
  const { scope } = context;
  const facts = context.get(MODEL_FACTS);
  context.bind(MODEL_MIDDLEWARE, "fallback", fallback(context.get(MODELS), scope.settings));
  context.bind(MODEL_MIDDLEWARE, "window", watchWindow(facts, scope));
  context.bind(MODEL_MIDDLEWARE, "retry", retry(scope.settings));
  context.bind(MODEL_MIDDLEWARE, "images", dropRefusedImages);
  context.bind(MODEL_MIDDLEWARE, "text-repair", textRepair(facts));
  context.bind(RUN_HOOKS, "loop-guard", loopGuard());
}
