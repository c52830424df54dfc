// On the start-up path for its prompt section, so the rest is imported on first use.
import { basename, dirname } from "node:path";
import type { PluginContext } from "#kernel/api";
import { ATTACHMENT_KINDS } from "#kernel/contracts/attachments";
import { COMMAND_LIST } from "#kernel/contracts/commands";
import { PROMPT_SECTIONS } from "#kernel/contracts/context";
import { FILE_KINDS } from "#kernel/contracts/kernel";
import { SKILLS } from "#kernel/contracts/skills";
import { type ToolInputs, TOOLS } from "#kernel/contracts/tools";
import { skillsSection } from "./section.ts";

export function activate(context: PluginContext): void {
  const { scope } = context;
  const files = (): Promise<typeof import("./skill-file.ts")> => import("./skill-file.ts");
  const commands = (): Promise<typeof import("./commands.ts")> => import("./commands.ts");
  const switching = (): Promise<typeof import("./switch.ts")> => import("./switch.ts");
  context.provide(SKILLS, {
    list: async (options) => (await commands()).skillsWithProblems(scope, options),
    get: async (name, options) => (await commands()).getSkill(name, scope, options),
    setEnabled: async (skill, enabled) => (await switching()).setEnabled(skill, enabled, scope),
    describe: async (text, folderName) => (await files()).describe(text, folderName, scope),
  });
  context.bind(FILE_KINDS, "skill", async (text, path) =>
    (await files()).readingOf(text, basename(dirname(path)), scope),
  );
  context.bind(PROMPT_SECTIONS, "skills", skillsSection);
  context.bind(TOOLS, "use_skill", {
    prepare: async (input: ToolInputs["use_skill"], run) => (await import("./use-skill.ts")).planUse(input, run),
  });
  context.bind(ATTACHMENT_KINDS, "skill", {
    suggest: async (...args) => (await commands()).suggestSkills(...args),
    resolve: async (name, asking) => (await commands()).attachSkill(name, asking),
  });
  context.bind(COMMAND_LIST, "skills list", async (input) => (await commands()).listSkills(input));
  context.bind(COMMAND_LIST, "skills enable", async (input) => (await switching()).switchSkill(input, true));
  context.bind(COMMAND_LIST, "skills disable", async (input) => (await switching()).switchSkill(input, false));
  context.bind(COMMAND_LIST, "skill", async (input) => (await commands()).promptWithSkill(input));
}
