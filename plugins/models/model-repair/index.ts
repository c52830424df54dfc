import type { PluginContext } from "#kernel/api";
import { MODEL_FACTS, MODEL_MIDDLEWARE, MODELS } from "#kernel/contracts/models";
import { RUN_HOOKS } from "#kernel/contracts/runs";
import { fallback } from "./fallback/middleware.ts";
import { dropRefusedImages } from "./images/middleware.ts";
import { loopGuard } from "./loop-guard/hook.ts";
import { retry } from "./retry/middleware.ts";
import { textRepair } from "./text-repair/middleware.ts";
import { watchWindow } from "./window/middleware.ts";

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
