import type { ErrorObject } from "ajv";
import { conform } from "./conform.ts";
import type { JsonSchema, Problem, Violation } from "../contracts/problems.ts";
import type { Document } from "./documents.ts";
import { didYouMean, nearest } from "./names.ts";

export type Check = ((value: unknown) => boolean) & { errors?: ErrorObject[] | null };
/** Finds the validator that the build made for a built-in schema, by the schema's identity. */
export type Precompiled = ReadonlyMap<object, () => Promise<Check>>;

const TYPE_WORDS: Record<string, string> = {
  array: "a list",
  boolean: "true or false",
  integer: "a whole number",
  number: "a number",
  object: "a set of keys and values",
  string: "text",
};

export class Validator {
  private readonly checks = new WeakMap<object, Check>();

  constructor(private readonly precompiled: Precompiled) {}

  async validate(schema: JsonSchema, value: unknown): Promise<Violation[]> {
    const check =
      this.checks.get(schema) ??
      (await this.precompiled.get(schema)?.()) ??
      (await import("./compile.ts")).compile(schema);
    this.checks.set(schema, check);
    if (check(value)) return [];
    // These only repeat that a branch failed.
    return (check.errors ?? [])
      .filter(({ keyword }) => keyword !== "anyOf" && keyword !== "if")
      .map((error) => describe(error, schema));
  }

  /** Validates the part of a document at `keys`, and gives it as the schema spells it. */
  async read(
    schema: JsonSchema,
    part: unknown,
    where: { path: string; document?: Document; keys?: string[] },
  ): Promise<{ value: unknown; problems: Problem[] }> {
    const value = conform(schema, part);
    const problems = (await this.validate(schema, value)).map(({ at, message }): Problem => {
      return {
        path: where.path,
        line: where.document?.lineOf([...(where.keys ?? []), ...at]),
        message,
        severity: "error",
      };
    });
    return { value, problems };
  }
}

/** Another keyword of the schema that holds the one which failed. */
function beside(error: ErrorObject, root: JsonSchema, keyword: string): unknown {
  let schema: unknown = root;
  for (const step of [...error.schemaPath.split("/").slice(1, -1), keyword]) {
    schema = typeof schema === "object" && schema ? Reflect.get(schema, decodeURIComponent(step)) : undefined;
  }
  return schema;
}

function describe(error: ErrorObject, root: JsonSchema): Violation {
  const at = error.instancePath
    .split("/")
    .slice(1)
    .map((key) => key.replaceAll("~1", "/").replaceAll("~0", "~"));
  const subject = at.length ? `"${at.join(".")}"` : "The value";
  const within = at.length ? ` in ${subject}` : "";
  const params: Record<string, unknown> = error.params;
  switch (error.keyword) {
    case "additionalProperties": {
      const [key, known] = [String(params.additionalProperty), Object.keys(beside(error, root, "properties") ?? {})];
      const advice = didYouMean(key, known) || (known.length ? ` The keys are ${known.join(", ")}.` : "");
      return { at: [...at, key], message: `Unknown key "${key}"${within}.${advice}`, suggestion: nearest(key, known) };
    }
    case "not": {
      // Ajv cannot put this rule into words, so the schema's description does.
      const rule = beside(error, root, "description");
      return { at, message: typeof rule === "string" ? rule : `${subject} is not allowed.` };
    }
    case "required":
      return { at, message: `"${String(params.missingProperty)}" is missing${within}.` };
    case "enum":
      return { at, message: `${subject} must be one of ${[params.allowedValues].flat().join(", ")}.` };
    case "type": {
      const types = String(params.type).split(",");
      return { at, message: `${subject} must be ${types.map((type) => TYPE_WORDS[type] ?? type).join(" or ")}.` };
    }
    default:
      return { at, message: `${subject} ${error.message ?? "is not valid"}.` };
  }
}
