import { actionsOf, didYouMean, fold, fromParts, SleepyError } from "#kernel/api";
import type { CommandInput, CommandResult } from "#kernel/contracts/commands";
import { problemLines } from "./problems.ts";

const CREDENTIAL_KEYS = /^(headers|env)$/i;

export async function showSettings({ workspace: { settings }, args: [key] }: CommandInput): Promise<CommandResult> {
  const known = Object.keys(settings.schemas).sort();
  const names = known.filter((name) => !key || fold(name) === fold(key));
  if (key && !names.length)
    throw new SleepyError({
      code: "usage.unknown-setting",
      problem: `There is no setting "${key}".${didYouMean(key, known)}`,
      actions: [{ label: "List all settings", command: ["settings"] }],
    });
  const items = names.map((name) => ({
    name,
    description: settings.schemas[name]?.description ?? "",
    value: masked(settings.get(name) ?? null),
    origin: settings.origin(name),
  }));
  const rows = items.map(({ name, origin, value }) => [
    name,
    origin,
    value === null ? "(not set)" : JSON.stringify(value),
  ]);
  const problems = [...settings.problems];
  return {
    ...fromParts({ rows }, ...(key ? items.map(({ description }) => description) : []), ...problemLines(problems)),
    json: { items, problems },
    actions: actionsOf(...problems),
  };
}

/** People paste this output into bug reports, so what may be a credential is left out. */
function masked(value: unknown, hidden = false): unknown {
  if (typeof value === "string")
    return hidden && !value.includes("${") ? "***" : value.replace(/(?<=:\/\/)[^/@\s]+@/, "***@");
  if (Array.isArray(value)) return value.map((item) => masked(item, hidden));
  if (typeof value !== "object" || value === null) return value;
  return Object.fromEntries(
    Object.entries(value).map(([key, inner]) => [key, masked(inner, hidden || CREDENTIAL_KEYS.test(key))]),
  );
}
