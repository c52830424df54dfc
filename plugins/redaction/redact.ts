import type { StreamFilter } from "#kernel/contracts/redaction";

const MARK = "[redacted]";

/** `secrets` come longest first, so that one which holds another goes whole. */
export function redact(text: string, secrets: string[]): string {
  return secrets.reduce((cleared, secret) => cleared.replaceAll(secret, MARK), text);
}

/** Where the end of `text` starts to look like a secret that is not yet complete. */
function safeLength(text: string, secrets: string[]): number {
  let safe = text.length;
  for (const secret of secrets) {
    let at = text.indexOf(secret.charAt(0), text.length - secret.length + 1);
    while (at >= 0 && !secret.startsWith(text.slice(at))) at = text.indexOf(secret.charAt(0), at + 1);
    if (at >= 0) safe = Math.min(safe, at);
  }
  // The cut must not fall inside a complete secret whose end looks like the start of another.
  const straddled = (cut: number): number[] =>
    secrets.map((secret) => text.indexOf(secret, cut - secret.length + 1)).filter((at) => at >= 0 && at < cut);
  return Math.min(safe, ...straddled(safe));
}

/** Works on bytes as Latin-1, so that output which is not UTF-8 passes unchanged. */
export function redactingStream(values: string[]): StreamFilter {
  const secrets = values.map((value) => Buffer.from(value).toString("latin1"));
  const cleared = (text: string): Buffer => Buffer.from(redact(text, secrets), "latin1");
  let held = "";
  return {
    push(chunk) {
      if (!secrets.length) return chunk;
      const text = held + chunk.toString("latin1");
      const safe = safeLength(text, secrets);
      held = text.slice(safe);
      return cleared(text.slice(0, safe));
    },
    end: () => cleared(held),
  };
}
