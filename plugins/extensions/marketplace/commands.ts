import { formatProblem, messageOf, SleepyError } from "#kernel/api";
import { type Command, type CommandInput, type CommandResult, isDismissed } from "#kernel/contracts/commands";
import { MARKETPLACE, type SkillPackage } from "#kernel/contracts/marketplace";
import type { Action, Problem } from "#kernel/contracts/problems";
import { SKILLS } from "#kernel/contracts/skills";
import { problemsAfterInstall } from "./notices.ts";
import { listingText, summaryOf } from "./summary.ts";

const INSTALL_HELP: Action = { label: "See how to install", command: ["help", "skills", "install"] };

const declined = ({ dialogs }: CommandInput): CommandResult => ({
  text: "Nothing was changed.",
  exitCode: dialogs.interactive ? 1 : 2,
});

async function search({ args, options, workspace, signal }: CommandInput): Promise<CommandResult> {
  const page = Number(options.page ?? 1);
  if (!Number.isInteger(page) || page < 1)
    throw new SleepyError({ code: "usage.bad-page", problem: "--page needs a whole number, 1 or higher." });
  const found = await (
    await workspace.get(MARKETPLACE)
  ).search({ query: args.join(" "), sort: options.recent ? "recent" : "popular", page }, signal);
  const ending = found.items.length
    ? `Install a skill by its link.${found.hasNext ? ` For more results, add --page ${found.page + 1}.` : ""}`
    : "No skill was found.";
  return {
    text: [...found.items.map(listingText), ending].join("\n"),
    json: { ...found, problems: [] },
    actions: found.items.length ? [INSTALL_HELP] : [],
  };
}

async function fetchSkills({ args, options, dialogs, workspace, signal }: CommandInput): Promise<SkillPackage[]> {
  const source = args[0] ?? (await dialogs.input("owner/repo, a GitHub or SkillsMP link, a git URL or a folder"));
  if (isDismissed(source, dialogs)) return [];
  if (!source)
    throw new SleepyError({
      code: "usage.bad-source",
      problem: "No source was given.",
      next: "Pass a source, such as anthropics/skills.",
      actions: [INSTALL_HELP],
    });
  const pick = async (folders: string[]): Promise<string[]> =>
    options.all
      ? folders
      : [
          (await dialogs.pick(
            "Which skill?",
            folders.map((value) => ({ value, label: value })),
          )) ?? [],
        ].flat();
  dialogs.progress("Fetching the skill");
  const skill = typeof options.skill === "string" ? options.skill : undefined;
  return (await workspace.get(MARKETPLACE)).preview(source, {
    skill,
    signal,
    choose: options.all || dialogs.interactive ? pick : undefined,
  });
}

async function preview(input: CommandInput): Promise<CommandResult> {
  const [skill] = await fetchSkills(input);
  if (!skill) return declined(input);
  const files = skill.files.map(({ path, content, executable }) => ({ path, bytes: content.length, executable }));
  return { text: summaryOf(skill), json: { ...skill, files } };
}

async function install(input: CommandInput): Promise<CommandResult> {
  const { dialogs, options, workspace } = input;
  const items: { name: string; path: string; commit?: string }[] = [];
  const market = await workspace.get(MARKETPLACE);
  const skills = await fetchSkills(input);
  const where = options.project ? "workspace" : "user";
  const refused: Problem[] = [];
  for (const [index, skill] of skills.entries()) {
    if (skills.slice(0, index).some(({ name, hash }) => name === skill.name && hash === skill.hash)) continue;
    try {
      await market.checkInstall?.(skill, where);
      if (!(await dialogs.confirm(`Install the skill "${skill.name}"?`, summaryOf(skill)))) continue;
      const path = await market.install(skill, where);
      items.push({ name: skill.name, path, commit: skill.commit });
    } catch (error) {
      if (skills.length === 1 || input.signal.aborted) throw error;
      refused.push({
        path: skill.folder,
        message: `This skill was not installed. ${messageOf(error)}`,
        severity: "error",
      });
    }
  }
  if (!items.length && !refused.length) return declined(input);
  const notices = await problemsAfterInstall(
    items.map(({ path }) => path),
    await workspace.get(SKILLS),
  );
  const problems = [...refused, ...notices];
  const present = (await (await workspace.get(SKILLS)).list({ withDisabled: true })).items;
  const disabled = present.filter(({ path, disabledBy }) => disabledBy && items.some((item) => item.path === path));
  const lines = [
    ...items.map(({ name, path }) => `Installed ${name} in ${path}`),
    ...disabled.map(({ name }) => `${name} is disabled by the "disabledSkills" setting.`),
    ...problems.map((problem) => `${problem.severity}: ${formatProblem(problem)}`),
  ];
  return { text: lines.join("\n"), json: { items, problems }, exitCode: refused.length ? 1 : 0 };
}

async function update(input: CommandInput): Promise<CommandResult> {
  const { args, dialogs, workspace, signal } = input;
  const market = await workspace.get(MARKETPLACE);
  // A repository's own record could contain any address, so its skills are updated only by name.
  const installed = (await (await workspace.get(SKILLS)).list({ withDisabled: true })).items.filter(
    (skill) => skill.source === "user" && market.manages?.(skill) !== false && market.originOf(skill.path),
  );
  const items: { name: string; state: "up to date" | "updated" | "not updated" }[] = [];
  for (const name of args.length ? args : installed.map((skill) => skill.name)) {
    dialogs.progress(`Checking ${name}`);
    const found = await market.checkUpdate(name, signal);
    if (found.diff) dialogs.inform(found.diff);
    const agreed =
      found.diff &&
      (await dialogs.confirm(`Update "${name}"${found.edited ? ", and lose your own changes to it" : ""}?`));
    if (agreed) await market.applyUpdate(name, found);
    items.push({ name, state: !found.diff ? "up to date" : agreed ? "updated" : "not updated" });
  }
  const text =
    items.map(({ name, state }) => `${name}: ${state}`).join("\n") || "No skill was installed from a source.";
  const needsAnswer = items.some(({ state }) => state === "not updated") && !dialogs.interactive;
  return { text, json: { items, problems: [] }, exitCode: needsAnswer ? 2 : 0 };
}

async function remove(input: CommandInput): Promise<CommandResult> {
  const { name, path } = await (await input.workspace.get(SKILLS)).get(input.args[0] ?? "", { withDisabled: true });
  const market = await input.workspace.get(MARKETPLACE);
  const place = await market.placeOf(name);
  if (!(await input.dialogs.confirm(`Delete the skill "${name}" and its folder?`, place))) return declined(input);
  await market.remove(name);
  return { text: `Removed ${name}.`, json: { name, path } };
}

export const COMMANDS: Record<string, Command> = {
  "skills search": search,
  "skills preview": preview,
  "skills install": install,
  "skills update": update,
  "skills remove": remove,
};
