import type { PluginContext } from "#kernel/api";
import { COMMAND_LIST, HEALTH_CHECKS } from "#kernel/contracts/commands";
import { NOTIFIER } from "#kernel/contracts/notifications";
import { RUN_HOOKS } from "#kernel/contracts/runs";
import { addTarget, checkTargets, removeTarget, testNotifications } from "./commands.ts";
import { Notifications } from "./notifier.ts";
import { runHook } from "./run-watcher.ts";

export function activate(context: PluginContext): void {
  const notifier = context.create(Notifications);
  context.provide(NOTIFIER, notifier);
  context.onDispose(() => notifier.close());
  context.bind(RUN_HOOKS, "notifications", runHook(notifier));
  context.bind(HEALTH_CHECKS, "notifications", checkTargets);
  context.bind(COMMAND_LIST, "test-notification", () => testNotifications(notifier));
  context.bind(COMMAND_LIST, "notifications add", addTarget);
  context.bind(COMMAND_LIST, "notifications remove", removeTarget);
}
