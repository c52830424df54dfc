// Only the file tools put secrets back. Any other call would write the placeholder itself.
import { REDACTED } from "#kernel/contracts/redaction";
import type { Run } from "#kernel/contracts/runs";
import type { FileWrite, PreparedCall, ToolGuard } from "#kernel/contracts/tools";
import type { SecretFinder } from "./redact.ts";

function hasSeenPlaceholder(run: Run | undefined): boolean {
  if (!run) return false;
  const shown = run.thread.activeEvents.flatMap((event): { text?: string }[] =>
    event.type === "tool-result"
      ? [event, ...(event.attachments ?? [])]
      : event.type === "user"
        ? (event.attachments ?? [])
        : [],
  );
  return shown.some(({ text }) => text?.includes(REDACTED)) || hasSeenPlaceholder(run.parent);
}

function replacesSecret({ before, after }: FileWrite, finder: SecretFinder): boolean {
  if (!before || !after.includes(REDACTED)) return false;
  const [old, fresh] = [before.toString("latin1"), after.toString("latin1")];
  return (
    fresh.split(REDACTED).length > old.split(REDACTED).length &&
    finder.spans(old).some(([start, end]) => !fresh.includes(old.slice(start, end)))
  );
}

export function denyOverwritingSecrets(
  { effects, input }: PreparedCall,
  run: Run,
  finder: SecretFinder,
): Awaited<ReturnType<ToolGuard>> {
  const mayLose = effects.some((effect) =>
    effect.kind === "file.write"
      ? replacesSecret(effect, finder)
      : (effect.kind === "command" || effect.kind === "other") &&
        JSON.stringify(input).includes(REDACTED) &&
        hasSeenPlaceholder(run),
  );
  if (!mayLose) return undefined;
  return {
    action: "deny",
    by: "rule:secrets",
    reason: `This call contains ${REDACTED}, the placeholder for a secret that is hidden from you, and could overwrite the real value with it. Change files with a file tool such as edit_file or write_file, which preserves secrets. If you mean the word itself, write it without the brackets.`,
  };
}
