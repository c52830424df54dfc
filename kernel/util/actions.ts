import { type CommandData, DEFAULT_SURFACES, type Surface } from "../contracts/commands.ts";
import type { Scope } from "../contracts/kernel.ts";
import type { Action, Problem } from "../contracts/problems.ts";
import { isRecord } from "./records.ts";

export const TRUST_ACTION: Action = { label: "Trust this folder", command: ["trust"] };

/** A warning that something is not used until the user trusts it. */
export function untrustedProblem(path: string, message: string): Problem {
  return { path, message, severity: "warning", actions: [TRUST_ACTION] };
}

/** Actions also come from users' JavaScript, which has no type checks. */
export function isAction(value: unknown): value is Action {
  if (!isRecord(value) || typeof value.label !== "string" || !Array.isArray(value.command)) return false;
  return value.command.length > 0 && value.command.every((word) => typeof word === "string");
}

/** The actions of some errors, problems or results, each command once. */
export function actionsOf(...sources: { actions?: Action[]; command?: string }[]): Action[] {
  const all = sources.flatMap(
    ({ actions, command }) => actions ?? (command ? [{ label: "Next step", command: command.split(" ") }] : []),
  );
  return [...new Map(all.filter(isAction).map((action) => [commandText(action.command), action])).values()];
}

/** A command's words as one line, quoted so that a shell or a chat reads the same words back. */
export function commandText(words: string[]): string {
  const quoted = (word: string): string =>
    /["$`!]|\\(?:\\|$)/.test(word) ? `'${word.replaceAll("'", `'"'"'`)}'` : `"${word}"`;
  return words.map((word) => (/^[\w@+=:,./-]+$/.test(word) ? word : quoted(word))).join(" ");
}

/** An action as a sentence, for a place that can only show text, such as a log. */
export function actionSentence({ label, command }: Action): string {
  return `${label} with the "${commandText(command)}" command.`;
}

/** Where an action's command can run. The list is empty if no enabled plugin declares it. */
export function surfacesOf({ command }: Action, scope: Scope): Surface[] {
  // An action with only flags starts a chat in a terminal.
  if (command[0]?.startsWith("--")) return ["cli"];
  const declared = scope
    .plugins()
    .filter(({ state }) => state === "ready" || state === "active")
    .flatMap(({ manifest }) => (manifest?.contributes?.commands ?? []) as unknown as CommandData[]);
  const [match] = [2, 1].flatMap((length) =>
    declared.filter(({ name }) => name === command.slice(0, length).join(" ")),
  );
  if (!match) return [];
  // A flag that the command does not declare, such as --thread, is one of the terminal's own.
  const own = (match.options ?? []).map(({ name }) => `--${name}`);
  const needsShell = command.some((word) => /^--\w/.test(word) && !own.includes(word.replace(/=.*/s, "")));
  const surfaces = match.surfaces ?? DEFAULT_SURFACES;
  return needsShell && surfaces.includes("cli") ? ["cli"] : surfaces;
}

/** What a user types in a chat to run an action: a slash command, or a shell command if there is none. */
export function chatLine(action: Action, scope: Scope): string {
  const surfaces = surfacesOf(action, scope);
  return `${surfaces.includes("cli") && !surfaces.includes("slash") ? "sleepycode " : "/"}${commandText(action.command)}`;
}
