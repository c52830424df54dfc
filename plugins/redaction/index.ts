import type { PluginContext } from "#kernel/api";
import { HOST, WORKSPACE } from "#kernel/contracts/kernel";
import { REDACTION } from "#kernel/contracts/redaction";
import { SECRETS } from "#kernel/contracts/secrets";
import { OUTPUT_FILTERS } from "#kernel/contracts/tools";
import { redact, redactingStream } from "./redact.ts";
import { isDistinctive, secretsIn, variablesOfEnvFiles } from "./secret-values.ts";

export async function activate(context: PluginContext): Promise<void> {
  const secrets = await context.scope.find(SECRETS);
  const [{ env }, { root }] = [context.get(HOST), context.get(WORKSPACE)];
  const named = secretsIn([...Object.entries(env), ...(await variablesOfEnvFiles(root))]);
  const values = (): string[] =>
    [...new Set([...(secrets?.known() ?? []), ...named])].filter(isDistinctive).sort((a, b) => b.length - a.length);
  context.bind(OUTPUT_FILTERS, "secrets", (text) => redact(text, values()));
  context.provide(REDACTION, { stream: () => redactingStream(values()) });
}
