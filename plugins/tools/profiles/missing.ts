// A manifest may name a tool that is not installed. Only files are looked at, so none of the project's code runs.
import { existsSync, readdirSync } from "node:fs";
import { delimiter, dirname, join, resolve } from "node:path";
import { ifPresent, readText } from "#kernel/api";
import type { Host } from "#kernel/contracts/kernel";
import type { Profile } from "#kernel/contracts/profiles";

/** The programs that detected commands start with. The user's own commands may start with anything. */
const PROGRAM =
  /^(?:npm|npx|pnpm|yarn|bun|uv|poetry|pdm|pipenv|conda|ruff|flake8|mypy|pyright|cargo|go|golangci-lint)$/;
const ACTIVATION = /^\. '?(.+)[\\/](?:bin|Scripts)[\\/]activate(?:\.ps1)?'?$/i;
const EXTENSIONS = process.platform === "win32" ? [".exe", ".cmd", ".bat"] : [""];

function lacksModule(virtualenv: string, name: string): boolean {
  const configuration = ifPresent(() => readText(join(virtualenv, "pyvenv.cfg"))) ?? "";
  if (/^include-system-site-packages *= *true/im.test(configuration)) return false;
  const versions = ifPresent(() => readdirSync(join(virtualenv, "lib"))) ?? [];
  return !["Lib", ...versions.map((version) => join("lib", version))].some((library) =>
    existsSync(join(virtualenv, library, "site-packages", name)),
  );
}

/** The tool that one of a profile's commands needs, if it is certainly not installed. */
export function missingTool({ path, activate }: Profile, command: string, env: Host["env"]): string | undefined {
  const folder = ACTIVATION.exec(activate ?? "")?.[1];
  // Another activation may put anything on the PATH.
  if (activate && !folder) return undefined;
  const virtualenv = folder && resolve(dirname(path), folder);
  const module = /^python -m (pytest|build)\b/.exec(command)?.[1];
  if (module) return virtualenv && lacksModule(virtualenv, module) ? module : undefined;
  const [program = "", subcommand] = command.split(" ");
  if (!PROGRAM.test(program)) return undefined;
  const folders = [
    ...(virtualenv ? [join(virtualenv, "bin"), join(virtualenv, "Scripts")] : []),
    ...(Object.entries(env).find(([name]) => name.toUpperCase() === "PATH")?.[1] ?? "").split(delimiter),
  ];
  return [program, ...(program === "cargo" && subcommand === "clippy" ? ["cargo-clippy"] : [])].find(
    (name) => !folders.some((each) => EXTENSIONS.some((extension) => existsSync(join(each, name + extension)))),
  );
}
