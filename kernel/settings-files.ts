import { existsSync } from "node:fs";
import { conform } from "./util/conform.ts";
import { isRecord } from "./util/records.ts";
import type { Problem } from "./contracts/problems.ts";
import type { SettingLayer, SettingOverrides, SettingSchema } from "./contracts/settings.ts";
import { type Document, DocumentError, parseJsonc, problemOf, readText, setJsonValue } from "./util/documents.ts";
import { formatProblem, ifPresent, SleepyError } from "./util/errors.ts";
import { didYouMean, fold, nearest } from "./util/names.ts";
import { saveFile } from "./util/save-file.ts";
import { holdsPolicy } from "./util/stricter.ts";
import type { Validator } from "./util/validation.ts";

export type SettingSchemas = Readonly<Record<string, SettingSchema>>;

/** The valid settings of one file or other origin. */
export interface Layer extends Omit<SettingLayer, "origin"> {
  document?: Document;
  problems: Problem[];
}

/** Other agents' names for their deny lists. */
const SOUNDS_LIKE_A_RULE = /(?:deny|block|black)_?list|^(?:denied|blocked|disallowed)/i;

/** People copy keys from VS Code's settings, prefix and all. */
const withoutPrefix = (key: string): string => key.replace(/^sleepycode\./i, "");

export class LayerReader {
  constructor(
    private readonly validator: Validator,
    readonly schemas: SettingSchemas,
  ) {}

  async readFile(path: string): Promise<Layer> {
    try {
      const text = ifPresent(() => readText(path));
      if (text === undefined) return { path, values: {}, problems: [] };
      const document = await parseJsonc(text);
      if (!isRecord(document.value)) throw new DocumentError("Settings must be keys and values between { and }.", 1);
      return await this.check(path, document.value, document);
    } catch (error) {
      return { path, values: {}, problems: [problemOf(path, error)] };
    }
  }

  readEnvironment(env: Readonly<Record<string, string | undefined>>): Promise<Layer> {
    const entries = Object.entries(this.schemas).flatMap(([key, schema]): [string, unknown][] => {
      const text = schema["x-env"] && env[schema["x-env"]];
      return text ? [[key, schema.type === "integer" || schema.type === "number" ? Number(text) : text]] : [];
    });
    return this.check("environment", Object.fromEntries(entries));
  }

  async check(path: string, typed: SettingOverrides, document?: Document): Promise<Layer> {
    const layer: Layer = { path, values: {}, document, problems: [] };
    const known = Object.keys(this.schemas);
    const addProblem = (keys: string[], message: string, severity: Problem["severity"] = "error"): void => {
      layer.problems.push({ path, line: document?.lineOf(keys), message, severity });
    };
    for (const [name, raw] of Object.entries(typed)) {
      if (name === "$schema" || raw === undefined) continue;
      const bare = withoutPrefix(name);
      const key = Object.hasOwn(this.schemas, bare) ? bare : known.find((other) => fold(other) === fold(bare));
      const schema = key && this.schemas[key];
      if (!key || !schema) {
        // A key of a removed plugin or a newer release does no harm. A typo in a policy key would drop its rules.
        const [family = bare] = bare.split(".");
        const guarded =
          !document || SOUNDS_LIKE_A_RULE.test(family) || holdsPolicy(this.schemas[nearest(family, known) ?? ""]);
        const nested = family !== bare && known.includes(family) ? ` Write it inside "${family}": { }.` : "";
        const message = `Unknown setting "${name}".${nested || didYouMean(family, known)}`;
        addProblem([name], message, guarded ? "error" : "warning");
        continue;
      }
      if (key in layer.values) addProblem([name], `"${key}" appears twice. Merge the two entries.`);
      const value = conform(schema, raw);
      const violations = await this.validator.validate(schema, value);
      for (const { at, message } of violations) addProblem([name, ...at], `${key}: ${message}`);
      if (!violations.length) layer.values[key] = value;
    }
    return layer;
  }

  /** Changes one key of a file in place, so that its comments and layout stay. */
  async save(path: string, keys: string[], value: unknown): Promise<void> {
    const text = existsSync(path) ? readText(path) : "{}\n";
    const before = await parseJsonc(text).catch((error: unknown) => refuseToSave(problemOf(path, error)));
    const [key = "", ...rest] = keys;
    const spelled =
      Object.keys(isRecord(before.value) ? before.value : {}).find((name) => fold(withoutPrefix(name)) === fold(key)) ??
      key;
    const edited = await setJsonValue(text, [spelled, ...rest], value);
    const after = (await parseJsonc(edited)).value as SettingOverrides;
    const [problem] = (await this.check(path, { [key]: after[spelled] })).problems;
    if (problem) refuseToSave(problem);
    await saveFile(path, edited);
  }
}

function refuseToSave(problem: Problem): never {
  const message = `The setting was not saved. ${formatProblem(problem)}`;
  throw new SleepyError({ code: "config.setting-not-saved", problem: message });
}
