import { statSync } from "node:fs";
import { join } from "node:path";
import { readText } from "#kernel/api";

type Variable = [name: string, value: string | undefined];

const ENV_FILES = [".env", ".env.local"];
const MAX_ENV_FILE_BYTES = 1024 * 1024;
const SECRET_NAME = /(?:^|_)(?:(?:API|ACCESS|SECRET|PRIVATE)_?KEY|TOKEN|SECRET|PASSWORD|PASSWD)$/i;

/** A stand-in such as `ollama` or `postgres` is also a word in the code, where replacing it would mislead the model. */
export function isDistinctive(value: string): boolean {
  return value.length >= 12 || (value.length >= 8 && /\d/.test(value));
}

export function secretsIn(variables: Variable[]): string[] {
  return variables.flatMap(([name, value]) => (value && SECRET_NAME.test(name) ? [value.trim()] : []));
}

export async function variablesOfEnvFiles(root: string): Promise<Variable[]> {
  const texts = ENV_FILES.flatMap((name) => {
    try {
      const stats = statSync(join(root, name), { throwIfNoEntry: false });
      return stats?.isFile() && stats.size <= MAX_ENV_FILE_BYTES ? readText(join(root, name)) : [];
    } catch {
      // What we cannot read, our commands cannot print.
      return [];
    }
  });
  if (!texts.length) return [];
  const { parse } = await import("dotenv");
  return texts.flatMap((text) => Object.entries(parse(text)));
}
