import type { PluginContext } from "#kernel/api";
import { MODEL_MIDDLEWARE } from "#kernel/contracts/models";
import { RUN_HOOKS } from "#kernel/contracts/runs";
import { Fallback } from "./fallback/middleware.ts";
import { dropRefusedImages } from "./images/middleware.ts";
import { loopGuard } from "./loop-guard/hook.ts";
import { Retry } from "./retry/middleware.ts";
import { TextRepair } from "./text-repair/middleware.ts";
import { WindowWatcher } from "./window/middleware.ts";

export function activate(context: PluginContext): void {
  context.bind(MODEL_MIDDLEWARE, "fallback", context.create(Fallback).middleware);
  context.bind(MODEL_MIDDLEWARE, "window", context.create(WindowWatcher).middleware);
  context.bind(MODEL_MIDDLEWARE, "retry", context.create(Retry).middleware);
  context.bind(MODEL_MIDDLEWARE, "images", dropRefusedImages);
  context.bind(MODEL_MIDDLEWARE, "text-repair", context.create(TextRepair).middleware);
  context.bind(RUN_HOOKS, "loop-guard", loopGuard());
}
