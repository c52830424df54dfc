import { relative, resolve } from "node:path";
import { fileOfScript, inject, injectable, SleepyError, TRUST_ACTION } from "#kernel/api";
import type { CommandInput, CommandResult, Dialogs } from "#kernel/contracts/commands";
import { HOST, type Host, type PendingItem, type Workspace } from "#kernel/contracts/kernel";
import { MCP, MCP_SERVERS } from "#kernel/contracts/mcp";
import type { Action } from "#kernel/contracts/problems";
import { describe, detailsOf, nameOf } from "./trust-text.ts";

export const LIST_PENDING: Action = { label: "See what is waiting", command: ["trust", "--list"] };

const WHOLE_FOLDER =
  "In a trusted folder, SleepyCode also runs the project's own checks and your scheduled tasks, and reads keys from its .env file.";
const NOTHING_TRUSTED: CommandResult = { text: "Nothing was trusted.", exitCode: 2 };

const pathsOf = (items: PendingItem[]): string[] => items.map(({ path }) => path);

/** What waits for trust, without the tokens that are written in its servers. */
async function review(workspace: Workspace): Promise<PendingItem[]> {
  const shown = (parts: PendingItem["adds"]): Promise<PendingItem["adds"]> =>
    Promise.all(
      parts.map(async (part) => {
        const mcp = part.point === MCP_SERVERS ? await workspace.find(MCP) : undefined;
        return { ...part, data: (await mcp?.withoutTokens?.(part.data)) ?? part.data };
      }),
    );
  const items = await workspace.trust.review();
  return Promise.all(
    items.map(async (item) => ({ ...item, adds: await shown(item.adds), drops: await shown(item.drops) })),
  );
}

function resultOf({ configRoot: folder, trust }: Workspace, summary: string, items: PendingItem[]): CommandResult {
  const listed = items.map((item) => ({
    name: relative(folder, item.path),
    path: item.path,
    state: item.state,
    details: detailsOf(item, folder),
  }));
  return {
    text: [summary, ...items.flatMap((item) => describe(item, folder).map((line) => `  ${line}`))].join("\n"),
    json: { folder, trusted: trust.trusted, items: listed, problems: [] },
  };
}

function itemsNamed(names: string[], pending: PendingItem[], folder: string): PendingItem[] {
  return names.flatMap((name) => {
    const items = pending.filter(({ path }) => [path, fileOfScript(path)].includes(resolve(folder, name)));
    if (items.length) return items;
    throw new SleepyError({
      code: "usage.not-pending",
      problem: `${name} is not waiting for your approval.`,
      actions: [LIST_PENDING],
    });
  });
}

/** The names of the items to trust: none for the whole folder, and undefined if the user cancels. */
async function choose(pending: PendingItem[], folder: string, dialogs: Dialogs): Promise<string[] | undefined> {
  if (pending.length < 2) return [];
  const picked = await dialogs.pick("What do you want to review and trust?", [
    ...pending.map(({ path, state }) => ({ value: path, label: nameOf(path, folder), description: state })),
    { value: folder, label: "The whole folder", description: `all ${pending.length} items` },
  ]);
  return picked === undefined ? undefined : picked === folder ? [] : [picked];
}

/** The user trusts what was shown, so a change while the dialog is open cancels the answer. */
async function confirm(items: PendingItem[], isWhole: boolean, { workspace, dialogs }: CommandInput): Promise<boolean> {
  const folder = workspace.configRoot;
  const question = isWhole
    ? "Trust this folder?"
    : `Trust ${items.map(({ path }) => nameOf(path, folder)).join(", ")}?`;
  const detail = [
    ...(items.length
      ? ["Trusted files can run programs with your user permissions, and change what the agent is allowed to do."]
      : []),
    ...items.map((item) => describe(item, folder).join("\n")),
    ...(isWhole && !workspace.trust.trusted ? [WHOLE_FOLDER] : []),
  ];
  if (!(await dialogs.confirm(question, detail.join("\n\n")))) return false;
  await workspace.reload();
  const now = await workspace.trust.review();
  const changed = items.find(({ path, hash }) => now.some((item) => item.path === path && item.hash !== hash));
  if (!changed) return true;
  throw new SleepyError({
    code: "trust.changed",
    problem: `${nameOf(changed.path, folder)} changed while you were reading it, so it was not trusted.`,
    next: "Review it again.",
    actions: [TRUST_ACTION],
  });
}

@injectable()
export class TrustCommand {
  constructor(@inject(HOST) private readonly host: Host) {}

  /** In the terminal, typing the command is the approval. In the editor or a page, one click starts it, so it asks first. */
  async run(input: CommandInput): Promise<CommandResult> {
    const { workspace, options, args, dialogs } = input;
    const folder = workspace.configRoot;
    const asks = this.host.hostKind === "vscode" || !!dialogs.startedByClick;
    if (options.revoke) {
      await workspace.trust.revoke();
      return resultOf(workspace, `${folder} is no longer trusted.`, []);
    }
    if (options.import) return (await import("./trust-imports.ts")).allowImports(input, asks);
    await workspace.reload();
    let pending = await review(workspace);
    if (options.list) {
      const state = `${folder} is ${workspace.trust.trusted ? "trusted" : "not trusted"}.`;
      const summary = `${state} ${pending.length ? "Waiting for your approval:" : "Nothing is waiting for your approval."}`;
      return resultOf(workspace, summary, pending);
    }
    const done = (summary: string, items: PendingItem[]): CommandResult => {
      const result = resultOf(
        workspace,
        `${summary}${items.length ? " These items now apply. If one changes, you must trust it again." : ""}`,
        items,
      );
      return asks ? { ...result, text: summary } : result;
    };
    const names = asks && !args.length ? await choose(pending, folder, dialogs) : args;
    if (!names) return NOTHING_TRUSTED;
    if (names.length) {
      const items = itemsNamed(names, pending, folder);
      if (asks && !(await confirm(items, false, input))) return NOTHING_TRUSTED;
      await workspace.trust.consent(pathsOf(items));
      return done(`Trusted ${items.map(({ path }) => nameOf(path, folder)).join(", ")}.`, items);
    }
    // A newly trusted plugin may make more files runnable, and those must be shown too.
    const granted: PendingItem[] = [];
    do {
      if (asks && !(await confirm(pending, true, input))) {
        if (granted.length) break;
        return NOTHING_TRUSTED;
      }
      await workspace.trust.grant(pathsOf(pending));
      granted.push(...pending);
      pending = (await review(workspace)).filter(({ path }) => !pathsOf(granted).includes(path));
    } while (pending.length);
    return done(`Trusted ${folder}.`, granted);
  }
}
