import { fold, SleepyError } from "#kernel/api";
import { MARKETPLACE, type Origin, type SkillPackage } from "#kernel/contracts/marketplace";
import type { Effect, Tool, ToolInputs } from "#kernel/contracts/tools";
import { addressOf } from "./address.ts";
import { listingText, summaryOf } from "./summary.ts";

/** Kept in the preview's result, so that an approval which comes days later still knows what was shown. */
type Previewed = Origin & { name: string; summary: string };

const MAX_SUMMARY_CHARS = 6000;

const reaching = (address: string): Effect => ({ kind: "network", host: new URL(address).hostname });

export const findSkills: Tool<ToolInputs["find_skills"]> = {
  prepare: ({ query, page }, { scope, settings }) => ({
    title: `Search SkillsMP for ${query}`,
    effects: [reaching(settings.get("skillsmpUrl"))],
    async execute({ signal }) {
      const { items, hasNext } = await (await scope.get(MARKETPLACE)).search({ query, page }, signal);
      return {
        text:
          [...items.map(listingText), hasNext ? "There is a next page." : ""].join("\n").trim() ||
          "No skill was found.",
      };
    },
  }),
};

export const previewSkill: Tool<ToolInputs["preview_skill"]> = {
  prepare({ source, skill }, { scope, settings }) {
    const address = addressOf(source);
    if (address.kind === "git")
      throw new SleepyError({
        code: "marketplace.refused",
        problem: "You can fetch skills only from GitHub and SkillsMP.",
        next: "The user can install a skill from a git URL.",
        actions: [{ label: "Install a skill", command: ["skills", "install"] }],
      });
    // A short name could also be a folder's.
    const link = address.kind === "github" && !address.hasRef ? `https://github.com/${address.repo}` : source;
    const named =
      skill ??
      (address.kind === "github" && !address.hasRef
        ? (address.skill ?? (address.steps.join("/") || undefined))
        : undefined);
    return {
      title: `Preview the skill at ${source}`,
      effects: [reaching(settings.get("githubApiUrl"))],
      async execute({ signal }) {
        const [found] = (await (await scope.get(MARKETPLACE)).preview(link, { skill: named, signal })) as [
          SkillPackage,
        ];
        const { name, folder, hash } = found;
        const previewed: Previewed = {
          name,
          folder,
          hash,
          source: found.source,
          summary: summaryOf(found).slice(0, MAX_SUMMARY_CHARS),
        };
        return { text: summaryOf(found), details: { previewed } };
      },
    };
  },
};

export const installSkill: Tool<ToolInputs["install_skill"]> = {
  async prepare({ name }, { scope, thread }) {
    const previewed = thread.activeEvents
      .flatMap(
        (event) =>
          (event.type === "tool-result" && event.tool === "preview_skill" && (event.details?.previewed as Previewed)) ||
          [],
      )
      .findLast((each) => fold(each.name) === fold(name));
    if (!previewed)
      throw new SleepyError({
        code: "marketplace.not-previewed",
        problem: `"${name}" has not been previewed.`,
        next: "Call preview_skill first.",
      });
    const market = await scope.get(MARKETPLACE);
    await market.checkInstall?.(previewed);
    return {
      title: `Install the skill ${previewed.name} from ${previewed.source}`,
      effects: [{ kind: "other", risk: "R4", description: previewed.summary }],
      alwaysAsk: true,
      async execute({ signal }) {
        const [found] = await market.preview(previewed.source, { skill: previewed.folder, signal });
        if (found?.hash !== previewed.hash)
          throw new SleepyError({
            code: "marketplace.changed",
            problem: "The skill has changed since its preview.",
            next: "Preview it again.",
          });
        return {
          text: `Installed in ${await market.install(found)}. use_skill can load it after the user's next message.`,
        };
      },
    };
  },
};
