import { REDACTION, type RedactedFile } from "#kernel/contracts/redaction";
import type { Run } from "#kernel/contracts/runs";

/** The file as the model knows it, and the way back from there. */
export async function redactedView(content: Buffer, name: string, run: Run): Promise<RedactedFile> {
  const redaction = await run.scope.find(REDACTION);
  return redaction?.file?.(content, name) ?? { shown: content, restore: (changed) => ({ content: changed }) };
}
