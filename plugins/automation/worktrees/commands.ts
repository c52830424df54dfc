import { actionsOf } from "#kernel/api";
import type { Command, CommandInput } from "#kernel/contracts/commands";
import { HOST } from "#kernel/contracts/kernel";
import { SESSIONS } from "#kernel/contracts/sessions";
import { WORKTREES, type Worktrees } from "#kernel/contracts/worktrees";
import { inWorkspaceAt } from "./other-workspace.ts";
import { counted, createdText, listing, merge, remove, stateOf } from "./text.ts";
import { installPackages, refuseIfRunning, startThread } from "./thread-checkout.ts";

const textOf = (value: CommandInput["options"][string]): string | undefined =>
  typeof value === "string" ? value : undefined;

/** The commands that mean the original folder's worktrees, when they are typed in a checkout that has none itself. */
const OF_ORIGIN = ["list", "diff", "merge", "remove", "install"].map((verb) => `worktrees ${verb}`);

export function commandsFor(worktrees: Worktrees): Record<string, Command> {
  const commands = commandsOn(worktrees);
  for (const name of OF_ORIGIN) {
    const own = commands[name] as Command;
    commands[name] = async (input) => {
      const { root, configRoot } = input.workspace;
      if (root === configRoot || (await worktrees.list()).length) return own(input);
      return inWorkspaceAt(configRoot, input.workspace, async (workspace) =>
        (commandsOn(await workspace.get(WORKTREES))[name] as Command)({ ...input, workspace }),
      );
    };
  }
  return commands;
}

function commandsOn(worktrees: Worktrees): Record<string, Command> {
  return {
    "worktrees thread": startThread,
    "worktrees install": installPackages,

    async "worktrees list"() {
      const all = await worktrees.list();
      return {
        ...listing(all),
        actions: actionsOf(...all.flatMap(({ error }) => error ?? [])),
        json: {
          items: all.map((each) => ({ ...each, description: stateOf(each) })),
          problems: all.flatMap((each) =>
            each.error ? { path: each.path, message: stateOf(each), severity: "error" } : [],
          ),
        },
      };
    },

    async "worktrees new"({ args: [name = ""], options }) {
      const worktree = await worktrees.create(name, { branch: textOf(options.branch), from: textOf(options.from) });
      return {
        text: createdText(worktree),
        json: worktree,
        actions: [{ label: "Work in it", command: ["--dir", worktree.folder] }],
      };
    },

    async "worktrees run"({ args: [name = "", ...words], workspace, dialogs }) {
      const exists = (await worktrees.list()).some((each) => each.name === name);
      const { folder } = await (exists ? worktrees.get(name) : worktrees.create(name));
      const { settings, configRoot } = workspace;
      const given = Object.keys(settings.schemas).filter((key) => settings.origin(key) === "flag");
      const flags = Object.fromEntries(given.map((key) => [key, settings.get(key)]));
      const opened = await (await workspace.get(HOST)).openWorkspace(folder, { configFrom: configRoot, flags });
      return {
        text: `Working in a worktree. To continue this thread or undo it later, add: -d "${folder}"`,
        switchTo: (await opened.get(SESSIONS)).create({ attended: dialogs.interactive }),
        intent: { kind: "prompt", text: words.join(" ") },
      };
    },

    async "worktrees diff"({ args: [name = ""] }) {
      const [diff, { unsaved }] = [await worktrees.diff(name), await worktrees.get(name)];
      const files = `${counted(unsaved.length, "file")} with uncommitted changes: ${unsaved.join(", ")}`;
      const text = diff.patch
        ? diff.patch + (unsaved.length ? `\n${name} also has ${files}` : "")
        : `${name} has no commits yet${unsaved.length ? `, and ${files}` : "."}`;
      const other = (await worktrees.offBranch?.(name))?.other ?? [];
      return {
        text: text + (other.length ? `\nNot on its branch: ${other.join(", ")}` : ""),
        format: "diff",
        json: diff,
      };
    },

    async "worktrees merge"({ args: [name = ""], options, workspace }) {
      await refuseIfRunning(await worktrees.get(name), workspace);
      return merge(worktrees, name, options.message);
    },

    async "worktrees remove"({ args: [name = ""], options, workspace, dialogs }) {
      const worktree = await worktrees.get(name);
      await refuseIfRunning(worktree, workspace);
      if (!options.discard) return remove(worktrees, name);
      if (!(await dialogs.confirm(`Delete ${name} and all its work that is not merged?`, stateOf(worktree))))
        return { text: `${name} was not removed.`, exitCode: 1 };
      return remove(worktrees, name, { discard: true });
    },
  };
}
