// Keeps the secrets that are written in a server's entry out of what is shown.
import { isRecord } from "#kernel/api";
import type { Workspace } from "#kernel/contracts/kernel";
import type { McpEntry, WithheldEntry } from "#kernel/contracts/mcp";
import { REDACTED, redacted, REDACTION } from "#kernel/contracts/redaction";
import { SECRET_NAME, withhold } from "./withhold.ts";

export type ContainsSecret = (text: string) => boolean;

/** A shorter value, such as `true`, is more likely a word of the message. */
const MIN_SECRET_CHARS = 6;
const WITH_DEFAULT = /\$\{(?:env:)?(\w+):-[^{}]+\}/g;
const INPUT = /\$\{input:([^{}]+)\}/g;
const TOKEN = /^(?:(?:Bearer|Basic|Token) )?(?=.*\d)\w[\w.+/=-]{15,}$/i;
export const HIDDEN = /\$\{hidden:([^{}]+)\}/g;

/** Finds what would be redacted in a tool's output: well-known kinds of key, and the project's own secrets. */
export async function findingSecrets<Result>(
  workspace: Workspace,
  work: (containsSecret: ContainsSecret) => Result,
  { scan = false } = {},
): Promise<Result> {
  const scope = await workspace.openRun();
  try {
    const redaction = await scope.find(REDACTION);
    if (scan) redaction?.scan?.();
    return work((text) => !!redaction && redacted(text, redaction) !== text);
  } finally {
    await scope.dispose();
  }
}

function mapTexts<Value>(value: Value, change: (text: string) => string): Value {
  if (typeof value === "string") return change(value) as Value;
  if (Array.isArray(value)) return value.map((each: unknown) => mapTexts(each, change)) as Value;
  if (!isRecord(value)) return value;
  return Object.fromEntries(Object.entries(value).map(([key, each]) => [key, mapTexts(each, change)])) as Value;
}

/** Puts `${hidden:ID}` in place of each secret. */
export function hide(entry: McpEntry, containsSecret: ContainsSecret): WithheldEntry {
  const { entry: withheld, secrets } = withhold(entry);
  const placeholder = (name: string, value: string): string => {
    let id = name;
    for (let count = 2; secrets.has(id); count++) id = `${name}${count}`;
    secrets.set(id, revealed(value, secrets));
    return `\${hidden:${id}}`;
  };
  const found = new Set(secrets.keys());
  const shown = mapTexts(withheld, (text) => {
    const marked = text
      .replace(INPUT, (whole, id: string) => (found.has(id) ? `\${hidden:${id}}` : whole))
      .replace(WITH_DEFAULT, (whole, name: string) => (SECRET_NAME.test(name) ? placeholder(name, whole) : whole));
    return containsSecret(marked.replace(/\$\{\w+:[\w.-]+\}/g, "")) ? placeholder("secret", marked) : marked;
  });
  return { entry: shown, secrets };
}

/** Whatever else is withheld as a secret stays, because it may be code, as in `sh -c "TOKEN=x; ./run"`. */
export function withoutTokens<Entry extends McpEntry>(entry: Entry): Entry {
  const { entry: withheld, secrets } = withhold(entry);
  const shown = (text: string): string =>
    text.replace(INPUT, (whole, id: string) => secrets.get(id)?.replace(TOKEN, "(hidden)") ?? whole);
  return mapTexts({ ...entry, ...withheld }, shown);
}

/** Puts the secrets back. A placeholder that stands for none stays. */
export function revealed<Value>(value: Value, secrets: Map<string, string>): Value {
  return mapTexts(value, (text) => text.replace(HIDDEN, (whole, id: string) => secrets.get(id) ?? whole));
}

/** For a server's own words, such as its error output. It may repeat a token without the `Bearer` before it. */
export function withoutValues(text: string, secrets: Set<string>): string {
  return [...secrets]
    .flatMap((secret) => [secret, secret.replace(/^(?:Bearer|Basic|Token) +/i, "")])
    .filter(({ length }) => length >= MIN_SECRET_CHARS)
    .sort((a, b) => b.length - a.length)
    .reduce((rest, secret) => rest.replaceAll(secret, REDACTED), text);
}
