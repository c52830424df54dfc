import { expect, test } from "vitest";
import { call, say, scriptedModel } from "../../../support/model-server.ts";
import { tempProject } from "../../../support/project.ts";

const factsOf = (event) => event.attachments?.find(({ label }) => label === "workspace")?.text;

test("the first message says where the model is, and the start of later requests stays the same", async () => {
  const project = tempProject(
    {
      ".gitignore": ".venv\n",
      ".sleepycodeignore": "private/\n",
      ".venv/bin/activate": "",
      ".venv/bin/mypy": "",
      "pyproject.toml": '[tool.pytest.ini_options]\n[tool.mypy]\nfiles = ["src"]\n',
      "src/app.py": "",
      "web/go.mod": "",
      "web/.golangci.yml": "",
      "web/package.json": { scripts: { test: "vitest" } },
    },
    { git: true },
  );
  project.git("checkout", "-qb", "fix/paging");
  project.write({ "src/app.py": "x = 1", "new name.txt": "", "private/a.txt": "", ".env": "A=1" });
  const model = await scriptedModel([call("write_file", { path: "b.txt", content: "" }), say("Done.")]);
  await project.run(["-y", "Go"], { model });
  const facts = factsOf(project.events("user")[0]);
  expect(facts).toContain("Git branch: fix/paging\n");
  expect(facts).toContain('Uncommitted files before this message: M src/app.py, ?? "new name.txt"\n');
  expect(facts).toMatch(/Top level: \.venv\/, src\/, web\/, .*pyproject\.toml\n/);
  expect(facts).toMatch(/Tests: \. .*\.venv\/bin\/activate'? && python -m pytest/);
  expect(facts).toMatch(/Type check: .* && mypy\n/);
  expect(facts).toContain("Lint: golangci-lint run (golangci-lint is not installed)");
  expect(facts).toMatch(/in web\/, with npm\.\n {2}Tests: npm test/);
  expect(facts).not.toMatch(/private|\.env/);
  expect(model.requests[0].messages[0].content).not.toContain("fix/paging");

  await project.run(["--continue", "More"], { model });
  project.git("checkout", "-qb", "other");
  await project.run(["--continue", "Again"], { model });
  expect(project.events("user").slice(1).map(factsOf)).toEqual([undefined, expect.stringContaining("branch: other")]);
  const [first, last] = [model.requests[0].messages, model.requests.at(-1).messages];
  expect(last.slice(0, first.length)).toEqual(first);
});

test.each([
  ["no repository", [], "No git repository"],
  ["no commit", [["init", "-qb", "trunk"]], "Git branch: trunk\nThe repository has no commits yet."],
])("with %s the facts say so, and a long list is cut", async (_, commands, expected) => {
  const project = tempProject(Object.fromEntries(Array.from({ length: 100 }, (_each, n) => [`f${n}.txt`, ""])));
  for (const args of commands) project.git(...args);
  const model = await scriptedModel();
  await project.run(["Go"], { model });
  await project.run(["--continue", "More"], { model });
  const [facts, later] = project.events("user").map(factsOf);
  expect(facts).toContain(expected);
  expect([facts.endsWith("and 40 more"), later]).toEqual([true, undefined]);
});

test("an edit of the first message has the facts too", async () => {
  const { workspace } = await tempProject({ "a.txt": "" }, { git: true }).open({ model: await scriptedModel() });
  const session = (await workspace.get("sessions")).create();
  const message = () => session.thread.activeEvents.find(({ type }) => type === "user");
  await session.send({ kind: "prompt", text: "First" });
  await session.send({ kind: "replace", seq: message().seq, text: "Edited" });
  expect([message().text, factsOf(message())]).toEqual(["Edited", expect.stringContaining("Git branch")]);
});
