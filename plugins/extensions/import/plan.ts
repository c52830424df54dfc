import { readFileSync } from "node:fs";
import { DocumentError, ifPresent, isRecord, messageOf, parseJsonc, readText } from "#kernel/api";
import type { Action, Problem } from "#kernel/contracts/problems";

export type Values = Record<string, unknown>;

/** Loosening comes last, so that an import which is interrupted has not left out a restriction. */
export const EFFECTS = ["tightens", "neutral", "runs", "loosens"] as const;

export interface Change {
  description: string;
  source: string;
  /** The file that it goes into. */
  path: string;
  effect: (typeof EFFECTS)[number];
  apply(): Promise<void>;
}

export interface LeftOut {
  source: string;
  name: string;
  reason: string;
  /** It restricted the agent there, and nothing does so here. */
  restriction?: boolean;
  actions?: Action[];
}

/** What an import would do. Making one writes nothing. */
export class Plan {
  readonly changes: Change[] = [];
  readonly leftOut: LeftOut[] = [];
  readonly problems: Problem[] = [];

  /** A missing file is empty. `machineWritten` is for one that has no comments and may be of any size. */
  async read(path: string, machineWritten = false): Promise<Values> {
    try {
      const text = ifPresent(() => (machineWritten ? readFileSync(path, "utf8") : readText(path))) || "{}";
      const value: unknown = machineWritten ? parseStrictly(text) : (await parseJsonc(text)).value;
      if (isRecord(value)) return value;
      throw new DocumentError("The file must contain one JSON object.", 1);
    } catch (error) {
      this.refuse(path, messageOf(error), error instanceof DocumentError ? error.line : undefined);
      return {};
    }
  }

  map(source: string, name: string, value: unknown): Values {
    if (value != null && !isRecord(value)) this.refuse(source, `"${name}" must be an object.`);
    return isRecord(value) ? value : {};
  }

  strings(source: string, name: string, value: unknown): string[] {
    const items: unknown[] = [value ?? []].flat();
    if (items.every((item) => typeof item === "string")) return items.map((item) => item.trim()).filter(Boolean);
    this.refuse(source, `"${name}" must be a list of strings.`);
    return [];
  }

  refuse(path: string, message: string, line?: number): void {
    this.problems.push({ path, line, message, severity: "error" });
  }

  /** By name only, since a value may be a secret. */
  leaveKeys(source: string, values: Values, prefix = ""): void {
    for (const key of Object.keys(values).filter((each) => each !== "$schema"))
      this.leftOut.push({ source, name: prefix + key, reason: "SleepyCode does not import this key." });
  }
}

function parseStrictly(text: string): unknown {
  try {
    return JSON.parse(text.replace(/^\uFEFF/, ""));
  } catch {
    // The parser's own message quotes the file, which contains credentials.
    throw new DocumentError("This is not valid JSON.");
  }
}
