import { execFileSync } from "node:child_process";
import { expect, test } from "vitest";
import { PROJECTS, TOOLCHAINS } from "../../../support/languages.ts";
import { needs } from "../../../support/programs.ts";
import { tempProject } from "../../../support/project.ts";
import { toolCaller } from "../../../support/tools.ts";

const profilesOf = async (project) => JSON.parse((await project.run(["profiles", "list", "--json"])).stdout);

test.each(Object.entries(PROJECTS))(
  "run_tests gives a real %s project's failure without the rest",
  async (_, { files, source, programs }) => {
    needs(...programs);
    // With an empty cache, go test's vet step would analyse much of the standard library.
    const use = await toolCaller(tempProject(files), { env: { ...TOOLCHAINS, GOFLAGS: "-vet=off" } });
    const { status, text } = await use("run_tests", {});
    expect(status, text).toBe("failed");
    expect(text).toMatch(/test_adds.*wrong sum/is);
    expect(text).not.toContain("fine150");
    expect(text.length).toBeLessThan(3000);
    await use("edit_file", { path: source, old_string: "a - b", new_string: "a + b" });
    expect((await use("run_tests", {})).text).toMatch(/^.* passed\./);
  },
  600_000,
);

test("a virtualenv is entered, and arguments reach the runner as words", async () => {
  needs("python3");
  const probe =
    "import sys, unittest\nclass T(unittest.TestCase):\n    def test_it(self): print(sys.prefix, sys.argv[-1])\n";
  const project = tempProject({ "api/requirements.txt": "", "api/tests/test_it.py": probe });
  execFileSync("python3", ["-m", "venv", "--without-pip", project.path("api/.venv")]);
  const use = await toolCaller(project, { env: TOOLCHAINS });
  const word = "it's $(touch made)";
  expect((await use("run_tests", { args: ["-k", "test_it", "-k", word] })).text).toContain(
    `${project.path("api/.venv")} ${word}`,
  );
});

test("each root has its own profile, by its manifests and lockfiles", async () => {
  const project = tempProject({
    "package.json": '\uFEFF{ "scripts": { "test": "echo \\"Error: no test specified\\" && exit 1" } }',
    "pnpm-lock.yaml": "",
    "web/package.json": { scripts: { dev: "vite", test: "vitest", lint: "eslint .", "type-check": "tsc" } },
    "api/pyproject.toml": "[tool.ruff]\r\n[tool.pytest.ini_options]\r\n",
    "api/uv.lock": "",
    "lab/environment.yml": "name: lab\r\ndependencies: [pytest]\r\n",
    "old/package.json": "{ nope",
  });
  const { items, problems } = await profilesOf(project);
  expect(items).toMatchObject([
    { name: "node", packageManager: "pnpm" },
    { name: "python:api", test: "uv run python -m pytest", lint: "uv run ruff check" },
    { name: "python:lab", packageManager: "conda", test: "conda run --no-capture-output -n lab python -m pytest" },
    { name: "node:old" },
    { name: "node:web", run: "pnpm run dev", test: "pnpm test", typecheck: "pnpm run type-check" },
  ]);
  expect(items[0].test).toBeUndefined();
  expect(problems).toMatchObject([
    { path: project.path("old/package.json"), message: expect.stringContaining("not valid JSON") },
  ]);
  expect((await (await toolCaller(project))("run_tests", {})).text).toContain("several projects: api, lab, web");
});

test("a command that was not detected can be set, and a changed manifest applies at once", async () => {
  const project = tempProject({ "package.json": {} });
  expect((await project.run(["profiles", "list"])).stdout).toMatch(/test +\(not detected\)/);
  const use = await toolCaller(project, { env: TOOLCHAINS });
  expect((await use("run_tests", {})).text).toContain("No test command was detected");
  project.write({ "package.json": { scripts: { test: "echo detected" } } });
  expect((await use("run_tests", {})).text).toMatch(/^npm test passed\..*detected/s);
  const { stdout, stderr } = await project.run(["profiles", "set", "node", "test", "echo chosen"]);
  expect(stdout + stderr).toMatch(/only after you trust.*sleepycode trust/s);
  await project.run(["trust"]);
  expect((await profilesOf(project)).items[0].test).toBe("echo chosen");
  await project.run(["profiles", "set", "node", "test"]);
  expect((await profilesOf(project)).items[0].test).toBe("npm test");
});

test("a run that finds no tests has not passed", async () => {
  const use = await toolCaller(tempProject({ "package.json": { scripts: { test: "node --test" } } }), {
    env: TOOLCHAINS,
  });
  expect(await use("run_tests", {})).toMatchObject({
    status: "failed",
    text: expect.stringContaining("found no tests"),
  });
});

test("run_tests leaves out npm's notices, and marks where it cuts a traceback", async () => {
  const frames = Array.from({ length: 100 }, (_, index) => `  File "a.py", line ${index}`);
  const notices = Array.from({ length: 12 }, () => "npm notice New major version of npm available!");
  const log = [
    "ERROR: test_a",
    ...frames,
    "KeyError: 'cause'",
    "PASS b",
    ...frames.slice(0, 9),
    "1 failed",
    ...notices,
  ];
  const project = tempProject({ log: log.join("\n"), "package.json": { scripts: { test: "cat log; exit 1" } } });
  const { text } = await (await toolCaller(project, { env: TOOLCHAINS }))("run_tests", {});
  expect(text).toMatch(/ERROR: test_a.*line 23\n\[62 lines omitted\]\n.*KeyError: 'cause'.*1 failed/s);
  expect(text).not.toContain("npm notice");
});

test("project_commands does not offer a tool that is not installed", async () => {
  const project = tempProject({
    "pyproject.toml": "[build-system]\n[tool.pytest]\n[tool.ruff]\n[tool.mypy]\n",
    ".venv/bin/activate": "",
    [`.venv/bin/ruff${process.platform === "win32" ? ".exe" : ""}`]: "",
    ".venv/lib/python3.12/site-packages/pytest/__init__.py": "",
  });
  const { text } = await (await toolCaller(project, { env: { PATH: project.root } }))("project_commands", {});
  expect(text).toMatch(/python -m pytest\n.*\(build is not installed\)\n.*ruff check\n.*\(mypy is not installed\)/);
});
