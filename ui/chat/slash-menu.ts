// What the composer's menu offers for `/`.
import { byRank } from "#kernel/contracts/commands";
import type { SlashCommand } from "#kernel/contracts/chat";
import { query } from "./bridge.ts";
import type { MenuItem } from "./menu.tsx";
import { changeDraft } from "./store.ts";
import { useQuery } from "./use-query.ts";

const byName = (a: SlashCommand, b: SlashCommand): number => a.name.localeCompare(b.name);

function matching(commands: SlashCommand[], typed: string): SlashCommand[] {
  const place = ({ name }: SlashCommand): number => name.toLowerCase().indexOf(typed);
  const isWhole = ({ name }: SlashCommand): number => Number(name.toLowerCase() === typed.trimEnd());
  const isOfPlugin = ({ fullName }: SlashCommand): boolean =>
    typed.includes(":") && !!fullName?.toLowerCase().startsWith(typed.trimEnd());
  // After a completed name, Enter must still run that command, and not the first of its subcommands.
  const hasSubcommands = commands.some(({ name }) => name.startsWith(typed));
  return commands
    .filter((command) => place(command) >= 0 || isOfPlugin(command) || (hasSubcommands && isWhole(command)))
    .sort((a, b) => isWhole(b) - isWhole(a) || place(a) - place(b) || byRank(a, b) || byName(a, b));
}

/** A skill is found by its own name too. Picking it leaves room to type the task. */
function useSkillItems(typed: string | undefined): MenuItem[] {
  const { value = [] } = useQuery(typed, () => query("suggest", `skill:${typed}`));
  return value
    .filter(({ kind, label }) => kind === "skill" && label.toLowerCase().includes(typed ?? ""))
    .map(({ value: name, description }) => ({
      label: `/skill ${name}`,
      description,
      group: "Skills",
      pick: () => changeDraft({ text: `/skill ${name} ` }),
    }));
}

/** A slash alone lists the common commands and the user's own. The rest are found by typing. */
export function useCommandItems(commands: SlashCommand[], text: string, submit: (text: string) => void): MenuItem[] {
  const typed = text.slice(1).toLowerCase();
  const skills = useSkillItems(
    /^\/\S*$/.test(text) && commands.some(({ name }) => name === "skill") ? typed : undefined,
  );
  if (!text.startsWith("/")) return [];
  const itemOf = ({ name, usage, description }: SlashCommand, group?: string): MenuItem => {
    const complete = (): void => changeDraft({ text: `/${name} ` });
    const pick = usage.includes("<") ? complete : (): void => submit(`/${name}`);
    return { label: typed ? `/${name} ${usage}` : `/${name}`, description, group, pick, complete };
  };
  if (typed) return [...matching(commands, typed).map((command) => itemOf(command)), ...skills];
  const common = commands.filter(({ rank }) => rank).sort(byRank);
  const own = commands.filter(({ rank, isOwn }) => isOwn && !rank).sort(byName);
  return [
    ...common.map((command) => itemOf(command, "Common commands. Type to find more.")),
    ...own.map((command) => itemOf(command, "Your commands")),
    ...skills,
  ];
}
