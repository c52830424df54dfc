import { join } from "node:path";
import type { Detected, ProjectFolder } from "#kernel/contracts/profiles";
import { byFile, upward } from "./folders.ts";

const LOCKFILES = { "uv.lock": "uv", "poetry.lock": "poetry", "pdm.lock": "pdm", Pipfile: "pipenv" };
const CONFIGURATION = [
  "pyproject.toml",
  "setup.cfg",
  "tox.ini",
  "requirements.txt",
  "requirements-dev.txt",
  "Pipfile",
  "environment.yml",
  "environment.yaml",
];

function virtualenvOf(folder: ProjectFolder): string | undefined {
  const { shell } = folder;
  const scripts = shell.kind === "bash" ? ["bin/activate", "Scripts/activate"] : ["Scripts/Activate.ps1"];
  const candidates = [".venv", "venv", "env"].flatMap((name) => scripts.map((script) => `${name}/${script}`));
  for (const each of upward(folder)) {
    const script = candidates.find((path) => each.has(path));
    if (script) return `. ${shell.quote(each === folder ? `./${script}` : join(each.absolute, script))}`;
  }
  return undefined;
}

/** "." would replace the files that the project has chosen. Its "pretty" option wraps messages over several lines. */
function mypyTargets(folder: ProjectFolder): string {
  const files = ["mypy.ini", ".mypy.ini", "pyproject.toml", "setup.cfg"].map((name) => folder.read(name));
  const section =
    files
      .join("\n")
      .split(/^(?=\[)/m)
      .find((text) => /^\[(?:tool\.)?mypy\]/.test(text)) ?? "";
  return `${/^pretty\s*=/m.test(section) ? " --no-pretty" : ""}${/^(?:files|packages|modules)\s*=/m.test(section) ? "" : " ."}`;
}

export function detectPython(folder: ProjectFolder): Detected {
  const environment = folder.read("environment.yml") || folder.read("environment.yaml");
  const conda = /^name:\s*["']?([\w.-]+)/m.exec(environment)?.[1];
  const manager = byFile(folder, LOCKFILES);
  const activate = virtualenvOf(folder);
  // `conda activate` needs a shell that was set up for it; `conda run` does not.
  const runner = activate
    ? ""
    : manager
      ? `${manager} run `
      : conda
        ? `conda run --no-capture-output -n ${conda} `
        : "";
  const python = `${runner}${activate || runner || process.platform === "win32" ? "python" : "python3"}`;
  const configuration = CONFIGURATION.map((name) => folder.read(name)).join("\n");
  const uses = (tool: string, ...files: string[]): boolean =>
    new RegExp(`\\b${tool}\\b`).test(configuration) || files.some((name) => folder.has(name));
  const first = (...choices: [boolean, string][]): string | undefined => choices.find(([applies]) => applies)?.[1];
  const tests = ["tests", "test"].find((name) => folder.has(name));
  return {
    packageManager: manager ?? (environment ? "conda" : "pip"),
    activate,
    run: first(
      [folder.has("manage.py"), `${python} manage.py runserver`],
      [folder.has("main.py"), `${python} main.py`],
      [folder.has("app.py"), `${python} app.py`],
    ),
    test: first(
      [uses("pytest", "pytest.ini", "conftest.py", "tests/conftest.py"), `${python} -m pytest`],
      [folder.has("manage.py"), `${python} manage.py test`],
      [Boolean(tests), `${python} -m unittest discover -s ${tests}`],
    ),
    build: first([
      configuration.includes("[build-system]"),
      manager && manager !== "pipenv" ? `${manager} build` : `${python} -m build`,
    ]),
    lint: first(
      [uses("ruff", "ruff.toml", ".ruff.toml"), `${runner}ruff check`],
      [uses("flake8", ".flake8"), `${runner}flake8`],
    ),
    typecheck: first(
      [uses("mypy", "mypy.ini"), `${runner}mypy${mypyTargets(folder)}`],
      [uses("pyright", "pyrightconfig.json"), `${runner}pyright`],
    ),
  };
}
