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
  const coerced = coerceValues(parsed as Input, new Set(violations.map(({ at }) => at[0])));
  return (await host.validate(schema, coerced)).length
    ? refuse(
        violations
          .slice(0, 5)
          .map(({ message }) => message)
          .join(" "),
      )
    : coerced;
}

/** Models send null for what they leave out, and numbers, booleans and lists as strings. */
function coerceValues(input: Input, wrong: Set<string | undefined>): Input {
  const entries = Object.entries(input).filter(([key, value]) => value !== null || !wrong.has(key));
  return Object.fromEntries(
    entries.map(([key, value]) => [key, wrong.has(key) && typeof value === "string" ? unquoted(value) : value]),
  );
}

function unquoted(text: string): unknown {
  try {
    return JSON.parse(text) as unknown;
  } catch {
    return text;
  }
}
