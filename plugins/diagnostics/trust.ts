import { relative } from "node:path";
import type { CommandInput, CommandResult } from "#kernel/contracts/commands";

/** Running it is the consent, so it asks nothing. */
export async function trust({ workspace, options }: CommandInput): Promise<CommandResult> {
  const folder = workspace.configRoot;
  const result = (summary: string, paths: string[]): CommandResult => {
    const items = paths.map((path) => ({ name: relative(folder, path), path }));
    return {
      text: [summary, ...items.map(({ name }) => `  ${name}`)].join("\n"),
      json: { folder, trusted: workspace.trust.trusted, items, problems: [] },
    };
  };
  if (options.revoke) {
    await workspace.trust.revoke();
    return result(`${folder} is no longer trusted.`, []);
  }
  await workspace.reload();
  let pending = await workspace.trust.pending();
  if (options.list) {
    const state = `${folder} is ${workspace.trust.trusted ? "trusted" : "not trusted"}.`;
    return result(`${state} ${pending.length ? "Waiting for consent:" : "Nothing is waiting for consent."}`, pending);
  }
  // A plugin that is let in may make more files runnable, and those are to be shown too.
  const granted: string[] = [];
  do {
    await workspace.trust.grant(pending);
    granted.push(...pending);
    pending = (await workspace.trust.pending()).filter((path) => !granted.includes(path));
  } while (pending.length);
  return result(
    `Trusted ${folder}.${granted.length ? " These now apply or may run, until they change:" : ""}`,
    granted,
  );
}
