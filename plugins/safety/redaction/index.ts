import type { PluginContext } from "#kernel/api";
import { REDACTION } from "#kernel/contracts/redaction";
import { SECRETS } from "#kernel/contracts/secrets";
import { OUTPUT_FILTERS, TOOL_GUARDS } from "#kernel/contracts/tools";
import { Redactor } from "./redactor.ts";

export async function activate(context: PluginContext): Promise<void> {
  const redactor = context.create(Redactor);
  redactor.include(await context.scope.find(SECRETS));
  context.provide(REDACTION, redactor);
  context.bind(OUTPUT_FILTERS, "secrets", (text) => redactor.text(text));
  context.bind(TOOL_GUARDS, "secrets", (call, run) => redactor.guard(call, run));
}
