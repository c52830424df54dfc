// Reads the forms in which SleepyCode, Claude Code and VS Code list their servers.
import { type Document, DocumentError, fold, isRecord, parseJsonc } from "#kernel/api";
import type { FileReading } from "#kernel/contracts/kernel";
import { normalised } from "./entry-keys.ts";
import type { Fields } from "./fields.ts";

/** The keys that lead to the map of servers. It is empty for a bare map. */
export function holderOf(file: Fields): string[] {
  const key = Object.keys(file).find((name) => ["mcpservers", "servers"].includes(fold(name)));
  return key ? [key] : [];
}

export async function readServers(text: string): Promise<FileReading> {
  const document = await parseJsonc(text).catch(({ message, line }: DocumentError) => {
    throw new DocumentError(withoutQuote(message), line);
  });
  return serversIn(document);
}

/** The message of a JSON error quotes the text at the error, which here may be a token. */
export const withoutQuote = (message: string): string =>
  message.replace(/^(This is not valid JSON: [a-z ]+?) at .*?\.(?=$| Retype)/s, "$1.");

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
    const server = normalised(entry, name, (keys, severity, message) =>
      reading.problems.push({ line: document.lineOf([...holder, name, ...keys]), severity, message }),
    );
    const written = JSON.stringify(server);
    const inputs = (Array.isArray(file.inputs) ? file.inputs : []).filter(
      (input) => isRecord(input) && written.includes(`\${input:${String(input.id)}}`),
    );
    reading.items.push({ ...server, name, ...(inputs.length && { inputs }) });
    reading.lines.push(line);
  }
  return reading;
}
