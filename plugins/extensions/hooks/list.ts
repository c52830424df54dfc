import { actionsOf, formatProblem, fromParts } from "#kernel/api";
import type { CommandInput, ResultOf } from "#kernel/contracts/commands";
import { HOOKS } from "#kernel/contracts/hooks";
import { RESTRICTIONS } from "#kernel/contracts/restrictions";
import { isOn, switchesOf } from "./active-hooks.ts";

const WHAT_IS_OFF = {
  user: "all hooks that were written for Claude Code",
  workspace: "this project's hooks for Claude Code, but not yours",
};

export async function listHooks({ workspace }: CommandInput): Promise<ResultOf<"hooks list">> {
  const switches = await switchesOf(workspace, workspace.settings);
  const items = (await workspace.contributions(HOOKS)).map((hook) => {
    const { data, source, path, plugin } = hook;
    return { ...data, ...(!isOn(hook, switches) && { enabled: false }), source, path, plugin };
  });
  const ofNames = (await (await workspace.find(RESTRICTIONS))?.problems(workspace, ["hooks"])) ?? [];
  const problems = [...(await workspace.problems(HOOKS)), ...ofNames];
  const rows = items.map(({ name = "", on, action, run, enabled, source, path, plugin }) => [
    name,
    on,
    enabled === false ? "off" : (action ?? run ?? ""),
    plugin ? `plugin ${plugin}` : source,
    path,
  ]);
  const lines = [
    ...switches.files.map(
      ({ source, path }) =>
        `disableAllHooks in ${path} turns off ${WHAT_IS_OFF[source === "user" ? source : "workspace"]}.`,
    ),
    ...problems.map((problem) => `${problem.severity}: ${formatProblem(problem)}`),
  ];
  return {
    ...fromParts(rows.length ? { rows } : "There are no hooks. Create one in .sleepycode/hooks/.", ...lines),
    json: { items, problems },
    actions: actionsOf(...problems),
  };
}
