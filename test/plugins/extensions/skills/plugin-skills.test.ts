import { join } from "node:path";
import { expect, test } from "vitest";
import { plugin } from "../../../support/plugins.ts";
import { tempProject } from "../../../support/project.ts";
import { toolCaller } from "../../../support/tools.ts";

const listed = (name) => ({ name, description: `About ${name}.`, file: `skills/${name}/SKILL.md` });
const KIT = {
  ...plugin("kit", {
    contributes: {
      skills: [listed("ideas"), listed("debug"), listed("off")],
      instructions: [{ name: "context", file: "GEMINI.md" }],
    },
  }),
  "plugins/kit/skills/ideas/SKILL.md": "Run ${CLAUDE_PLUGIN_ROOT}/go.sh ${CLAUDE_PLUGIN_DATA} ${CLAUDE_SKILL_DIR}",
  "plugins/kit/skills/debug/SKILL.md": "Debug it.",
  "plugins/kit/skills/debug/steps.md": "Steps.",
  "plugins/kit/GEMINI.md": "Kit rule. @./more.md @../../private.md",
  "plugins/kit/more.md": "More rules.",
  "private.md": "SECRET",
};

test("a plugin's skill answers to both its names, and reads the plugin's files and no others", async () => {
  const project = tempProject({}, { home: KIT });
  const use = await toolCaller(project, { overrides: { disabledSkills: ["kit:off"] } });
  const root = join(project.home, "plugins/kit");
  for (const name of ["ideas", "kit:ideas", "Kit:Ideas"])
    expect((await use("use_skill", { name })).text).toContain(
      `Run ${root}/go.sh ${join(project.home, "plugin-data/kit")} ${join(root, "skills/ideas")}`,
    );
  for (const file of ["../debug/steps.md", "skills/debug/steps.md", "${CLAUDE_PLUGIN_ROOT}/skills/debug/steps.md"])
    expect((await use("use_skill", { name: "ideas", file })).text).toBe("Steps.");
  expect((await use("use_skill", { name: "ideas", file: "../../../../private.md" })).text).toMatch(/no file/);
  const system = use.model.requests.at(-1).messages[0].content;
  expect(system).toMatch(/Kit rule[^]*More rules/);
  expect(system).not.toMatch(/SECRET|About off/);
  expect((await project.run(["skills", "remove", "kit:ideas"])).stderr).toMatch(
    /skills disable [^]*plugins remove kit/,
  );
});

test("an agent's list and rules cover each name of a plugin's skill", async () => {
  const rules = [{ tools: ["use_skill"], match: "debug", action: "deny" }];
  const agent = { prompt: "Go.", skills: ["kit:ideas", "debug"], rules };
  const project = tempProject({}, { home: { ...KIT, "agents/a.yaml": agent } });
  const use = await toolCaller(project, { overrides: { agent: "a" } });
  const statuses = [];
  for (const name of ["ideas", "kit:debug", "kit:off"]) statuses.push((await use("use_skill", { name })).status);
  expect(statuses).toEqual(["done", "denied", "denied"]);
});
