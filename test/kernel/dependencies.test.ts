import { expect, test } from "vitest";
import { dependencyProblems } from "../../scripts/check-dependencies.ts";
import { serviceNames } from "../../scripts/plugin-dependencies.ts";
import { plugin } from "../support/plugins.ts";
import { tempProject } from "../support/project.ts";

const problemsOf = (source, manifest) =>
  dependencyProblems(source, { id: "a", apiVersion: 1, ...manifest }, serviceNames(), ["maxSteps", "model"]);

test.each([
  ["constructor(@inject(FILES) files) {}", { requires: ["files"] }, "requires: [files]"],
  ["await run.scope\n  .get(MODELS)", { uses: ["models"] }, "uses: [models]"],
  ["await workspace.find(GIT)", { optional: ["git"] }, "optional: [git]"],
  ['(run?.settings ?? defaults).get("maxSteps")', { readsSettings: ["maxSteps"] }, "readsSettings: [maxSteps]"],
])("the build accepts %j only if the manifest declares it", (source, manifest, advice) => {
  expect(problemsOf(source, manifest)).toEqual([]);
  expect(problemsOf(source, {})).toEqual([expect.stringContaining(`write "${advice}"`)]);
  expect(problemsOf("", manifest)).toEqual([expect.stringContaining(`remove "${Object.keys(manifest)[0]}"`)]);
});

test("a plugin need not declare the kernel's services, or its own services and settings", () => {
  const source = 'await scope.get(HOST); await scope.get(GIT); settings.get("model")';
  expect(problemsOf(source, { provides: ["git"], settings: { model: {} } })).toEqual([]);
});

test("a built-in plugin may not call context.get", () => {
  expect(problemsOf("context.get(HOST)", {})).toEqual([expect.stringContaining("@inject")]);
});

test.each([[{}], [{ uses: ["threads"], optional: ["nobody-has-this"], readsSettings: ["maxSteps"] }]])(
  "a user's plugin with the manifest keys %j can get lazy services and other plugins' settings",
  async (keys) => {
    const body = `const { scope } = context;
      context.provide("probe", [typeof (await scope.get("threads")).create, await scope.find("nobody-has-this"), scope.settings.get("maxSteps")]);`;
    const project = tempProject({}, { home: plugin("probe", { provides: ["probe"], ...keys }, body) });
    const { workspace } = await project.open({ flags: { maxSteps: 7 } });
    expect(await workspace.get("probe")).toEqual(["function", undefined, 7]);
    expect(await workspace.problems()).toEqual([]);
  },
);
