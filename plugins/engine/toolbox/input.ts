import { isTooDeep, MAX_NESTING, messageOf, SleepyError } from "#kernel/api";
import type { Host } from "#kernel/contracts/kernel";
import type { ToolEntry } from "#kernel/contracts/tools";

type Input = Record<string, unknown>;

/** A call's arguments, checked against the tool's schema. */
export async function readInput(text: string, { data, checksOwnInput }: ToolEntry, host: Host): Promise<Input> {
  const { name, input: schema } = data;
  const refuse = (cause: string): never => {
    throw new SleepyError({
      code: "tool.bad-input",
      problem: `${name} was not run. ${cause}`,
      next: "Correct the arguments and call it again.",
    });
  };
  let parsed: unknown;
  try {
    parsed = JSON.parse(text.trim() || "{}");
  } catch (error) {
    refuse(`Its arguments are not valid JSON: ${messageOf(error)}.`);
  }
  if (typeof parsed !== "object" || !parsed || Array.isArray(parsed))
    return refuse("Its arguments must be a JSON object.");
  if (isTooDeep(parsed)) return refuse(`Its arguments are nested deeper than the limit of ${MAX_NESTING} levels.`);
  const violations = await host.validate(schema, parsed).catch((error: unknown) => {
    if (checksOwnInput) return [];
    throw error;
  });
  if (!violations.length) return parsed as Input;
  // A list that came as a string may have wrong values of its own.
  let left = violations;
  for (let round = 0; round < 2 && left.length; round++) {
    for (const at of new Map(left.map((each) => [each.at.join("/"), each.at])).values()) await coerce(parsed, at, text);
    left = await host.validate(schema, parsed);
  }
  return left.length
    ? refuse(
        violations
          .slice(0, 5)
          .map(({ message }) => message)
          .join(" "),
      )
    : (parsed as Input);
}

/** Models send null for what they leave out, numbers, booleans and lists as strings, and a JSON file's content as JSON. */
async function coerce(input: object, at: readonly string[], text: string): Promise<void> {
  const own = (holder: unknown, key: string): unknown =>
    typeof holder === "object" && holder && Object.hasOwn(holder, key) ? Reflect.get(holder, key) : undefined;
  const [holder, key = ""] = [at.slice(0, -1).reduce(own, input) as object, at.at(-1)];
  const value = own(holder, key);
  if (value === null) Reflect.deleteProperty(holder, key);
  else if (typeof value === "string") Reflect.set(holder, key, unquoted(value));
  else if (value !== undefined && holder === input && key === "content")
    Reflect.set(holder, key, await jsonAt(key, text));
}

/** From the model's own text, since parsing rounds long numbers and reorders keys that are numbers. */
async function jsonAt(key: string, text: string): Promise<string> {
  const { applyEdits, format, parseTree } = await import("jsonc-parser");
  const property = parseTree(text)?.children?.findLast(({ children }) => children?.[0]?.value === key);
  const { offset = 0, length = 0 } = property?.children?.[1] ?? {};
  const json = text.slice(offset, offset + length);
  return `${applyEdits(json, format(json, undefined, { insertSpaces: true, tabSize: 2, eol: "\n" }))}\n`;
}

function unquoted(text: string): unknown {
  try {
    return JSON.parse(text) as unknown;
  } catch {
    return text;
  }
}
