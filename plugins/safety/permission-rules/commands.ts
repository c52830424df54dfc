import { didYouMean, fromParts, SleepyError, spelledOut } from "#kernel/api";
import type { CommandInput, CommandResult, ResultOf } from "#kernel/contracts/commands";
import { type ListedRule, type PermissionRules, settingRules } from "#kernel/contracts/permission-rules";
import { listed } from "./text.ts";

const NO_RULES = "This project has no remembered rules.";
const LIST_ACTION = { label: "List the rules", command: ["permissions", "list"] };

export async function listRules(rules: PermissionRules, input: CommandInput): Promise<ResultOf<"permissions list">> {
  const items = rules.list().map(listed);
  // The thread of a task has the task's own rules.
  const session = input.surface === "cli" ? undefined : await input.session();
  const fromSettings = settingRules((key) => (session ? session.setting(key) : input.workspace.settings.get(key)));
  const remembered = items.map(({ id, text, lastUsed }) => [id, text, `last used ${lastUsed}`]);
  const configured = fromSettings.map(({ key, values }) => [key, spelledOut(values.join(", "))]);
  return {
    ...fromParts(
      ...(items.length
        ? ["Remembered for this project:", { rows: remembered, nameColumn: 1, indent: "  " }]
        : [NO_RULES]),
      ...(configured.length
        ? ["From the settings:", { rows: configured, indent: "  " }]
        : ["The settings have no rules."]),
    ),
    json: { items, problems: [] },
  };
}

export async function removeRules(rules: PermissionRules, input: CommandInput): Promise<CommandResult> {
  const removed = await selected(rules.list().map(listed), input);
  rules.remove(removed);
  return {
    text: removed.map(({ text }) => `Removed the rule: ${text}`).join("\n") || "No rule was removed.",
    json: { removed },
  };
}

async function selected(all: ListedRule[], { args, options, dialogs }: CommandInput): Promise<ListedRule[]> {
  const typed = args.join(" ");
  if (options.all && typed)
    throw new SleepyError({ code: "usage.arguments", problem: "Pass either a rule or --all, not both." });
  if (options.all || (!typed && !all.length)) return all;
  if (typed) return named(all, typed);
  if (!dialogs.interactive)
    throw new SleepyError({
      code: "usage.arguments",
      problem: "Pass the id or the text of the rule to remove, or --all.",
      actions: [LIST_ACTION],
    });
  const choices = all.map(({ id, text, lastUsed }) => ({
    value: id,
    label: text,
    description: `last used ${lastUsed}`,
  }));
  const picked = await dialogs.pick("Rule to remove:", choices);
  return all.filter(({ id }) => id === picked);
}

/** A command may have two rules: one for the sandbox, and one for anywhere. Its text names both. */
function named(all: ListedRule[], typed: string): ListedRule[] {
  const nameOf = ({ kind, value }: ListedRule): string => value || kind;
  const found = all.filter((rule) => [rule.id, rule.text, nameOf(rule)].includes(typed));
  if (found.length) return found;
  throw new SleepyError({
    code: "usage.unknown-rule",
    problem: `This project has no remembered rule "${typed}".${didYouMean(typed, all.map(nameOf))}`,
    next: "To remove a rule that comes from the settings, edit the settings file.",
    actions: [LIST_ACTION],
  });
}
