import { fromParts, SleepyError } from "#kernel/api";
import type { CommandInput, CommandResult } from "#kernel/contracts/commands";
import type { Host } from "#kernel/contracts/kernel";
import { Tokens } from "./tokens.ts";

const timeOf = (time?: number): string => (time ? new Date(time).toLocaleString() : "never");

function list(tokens: Tokens): CommandResult {
  const items = tokens.list().map(({ id, createdAt, usedAt }) => ({ id, createdAt, usedAt }));
  const rows = items.map(({ id, createdAt, usedAt }) => [id, timeOf(createdAt), timeOf(usedAt)]);
  return {
    ...fromParts(rows.length ? { headings: ["Token", "Created", "Last used"], rows } : "There are no tokens."),
    json: { items, problems: [] },
  };
}

async function revoke(tokens: Tokens, wanted: string | undefined): Promise<CommandResult> {
  const revoked = tokens.list().flatMap(({ id }) => (wanted === "all" || wanted === id ? id : []));
  if (!revoked.length && wanted !== "all")
    throw new SleepyError({
      code: "usage.unknown-token",
      // What was typed may be the secret itself, so it is not repeated.
      problem: wanted ? "No token has that id." : 'Give the id of the token to revoke, or "all".',
      actions: [{ label: "List the tokens", command: ["web", "tokens", "list"] }],
    });
  await tokens.revoke(revoked);
  return { text: revoked.length ? `Revoked ${revoked.join(", ")}.` : "There are no tokens.", json: { revoked } };
}

export async function manageTokens(host: Host, { args: [verb = "list", id] }: CommandInput): Promise<CommandResult> {
  if (verb === "list") return list(new Tokens(host));
  if (verb === "revoke") return revoke(new Tokens(host), id);
  throw new SleepyError({
    code: "usage.unknown-command",
    problem: `"web tokens" has no subcommand "${verb}".`,
    next: "Available subcommands: list, revoke.",
  });
}
