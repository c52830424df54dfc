import type { PluginContext } from "#kernel/api";
import { AUDIT } from "#kernel/contracts/audit";
import { COMMAND_LIST } from "#kernel/contracts/commands";
import { showAudit } from "./command.ts";
import { LogAudit } from "./log-audit.ts";

export function activate(context: PluginContext): void {
  const audit = context.create(LogAudit);
  context.provide(AUDIT, audit);
  context.bind(COMMAND_LIST, "audit", async ({ options }) => showAudit(audit, options));
}
