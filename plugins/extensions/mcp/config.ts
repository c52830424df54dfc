// Reads the forms in which SleepyCode, Claude Code and VS Code list their servers.
import { didYouMean, type Document, DocumentError, fold, isRecord, nearest, parseJsonc } from "#kernel/api";
import type { FileReading } from "#kernel/contracts/kernel";

type Fields = Record<string, unknown>;

const KEYS = ["description", "type", "command", "args", "cwd", "env", "envFile", "url", "headers", "oauth", "enabled"];
const ALIASES: Record<string, string> = { transport: "type", serverurl: "url", httpurl: "url" };

const asText = (value: unknown): unknown =>
  typeof value === "number" || typeof value === "boolean" ? String(value) : value;

/** The keys that lead to the map of servers. It is empty for a bare map. */
export function holderOf(file: Fields): string[] {
  const key = Object.keys(file).find((name) => ["mcpservers", "servers"].includes(fold(name)));
  return key ? [key] : [];
}

export async function readServers(text: string): Promise<FileReading> {
  return serversIn(await parseJsonc(text));
}

function serversIn(document: Document): Required<FileReading> {
  const file = document.value;
  const holder = isRecord(file) ? holderOf(file) : [];
  const map = isRecord(file) && holder[0] ? file[holder[0]] : file;
  if (!isRecord(file) || !isRecord(map))
    throw new DocumentError('Write the servers as { "mcpServers": { "NAME": { … } } }.', document.lineOf(holder));
  const reading: Required<FileReading> = { items: [], lines: [], problems: [] };
  for (const [name, entry] of Object.entries(map)) {
    if (!holder.length && (name === "$schema" || name === "inputs")) continue;
    const line = document.lineOf([...holder, name]);
    if (!isRecord(entry)) {
      reading.problems.push({
        line,
        severity: "error",
        message: `"${name}" needs a "command" or "url" between { and }.`,
      });
      continue;
    }
    const server = normalised(entry, (key) => {
      const message = `"${key}" in "${name}" is ignored.${didYouMean(key, KEYS)}`;
      // A misspelt key may have been meant to matter; another program's key is not.
      const severity = nearest(key, KEYS) ? "error" : "warning";
      reading.problems.push({ line: document.lineOf([...holder, name, key]), severity, message });
    });
    const written = JSON.stringify(server);
    const inputs = (Array.isArray(file.inputs) ? file.inputs : []).filter(
      (input) => isRecord(input) && written.includes(`\${input:${String(input.id)}}`),
    );
    reading.items.push({ ...server, name, ...(inputs.length && { inputs }) });
    reading.lines.push(line);
  }
  return reading;
}

function normalised(entry: Fields, unknown: (key: string) => void): Fields {
  const server: Fields = {};
  for (const [written, value] of Object.entries(entry)) {
    const key = ALIASES[fold(written)] ?? KEYS.find((each) => fold(each) === fold(written));
    if (fold(written) === "disabled") server.enabled = !value;
    else if (!key) unknown(written);
    else if (value !== null) server[key] = value;
  }
  if (typeof server.type === "string") server.type = fold(server.type).replace(/^streamable/, "");
  if (Array.isArray(server.args)) server.args = server.args.map(asText);
  for (const key of ["env", "headers"]) {
    const values = server[key];
    if (isRecord(values))
      server[key] = Object.fromEntries(Object.entries(values).map(([name, value]) => [name, asText(value)]));
  }
  return server;
}
