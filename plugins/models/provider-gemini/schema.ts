export type Schema = Record<string, unknown>;

const KEPT = ["description", "minimum", "maximum", "minItems", "maxItems", "minLength", "maxLength", "pattern"];
/** A schema may refer to itself, so references are followed only this deep. */
const REFERENCE_DEPTH = 3;

const asSchema = (value: unknown): Schema => (typeof value === "object" && value ? (value as Schema) : {});
const listOf = (value: unknown): unknown[] => (value === undefined ? [] : [value].flat());

/**
 * The part of a JSON Schema that Gemini takes: one tool that it cannot read fails the whole request. The pipeline
 * still checks each call against the whole schema.
 */
export function simplify(given: unknown, root: unknown = given, depth = 0): Schema {
  const { $ref, allOf, anyOf, oneOf, ...own } = asSchema(given);
  const inner = (schema: unknown): Schema => simplify(schema, root, depth);
  if (typeof $ref === "string") {
    if (depth >= REFERENCE_DEPTH) return { type: "object" };
    const target = $ref
      .split("/")
      .slice(1)
      .reduce((node, key) => asSchema(node[key]), asSchema(root));
    return simplify({ ...target, ...own }, root, depth + 1);
  }
  const choices = listOf(anyOf ?? oneOf).filter((choice) => asSchema(choice).type !== "null");
  const parts = [...listOf(allOf), ...(choices.length === 1 ? choices : [])].map(inner);
  const merged: Schema = Object.assign({}, ...parts, own) as Schema;
  const result = Object.fromEntries(KEPT.flatMap((key) => (key in merged ? [[key, merged[key]]] : []))) as Schema;
  const properties = Object.fromEntries([
    ...parts.flatMap((part) => Object.entries(asSchema(part.properties))),
    ...Object.entries(asSchema(own.properties)).map(([name, schema]) => [name, inner(schema)] as const),
  ]);
  if (Object.keys(properties).length) {
    const required = [...parts, own].flatMap((part) => listOf(part.required));
    return {
      ...result,
      type: "object",
      properties,
      required: Object.keys(properties).filter((name) => required.includes(name)),
    };
  }
  if (choices.length > 1) return { ...result, anyOf: choices.map(inner) };

  const values = listOf(merged.enum ?? merged.const).filter((value) => value !== null);
  const type =
    listOf(merged.type).find((each) => each !== "null") ?? (merged.items ? "array" : typeof (values[0] ?? ""));
  if (type === "array") return { ...result, type, items: inner(listOf(merged.items)[0]) };
  return { ...result, type, ...(type === "string" && values.length > 0 && { enum: values.map(String) }) };
}
