import { accessSync, constants, existsSync, readdirSync, readFileSync, realpathSync, statSync } from "node:fs";
import { homedir } from "node:os";
import { delimiter, dirname, isAbsolute, join, resolve } from "node:path";
import type { Host } from "#kernel/contracts/kernel";

const IS_WINDOWS = process.platform === "win32";
const ENDINGS = IS_WINDOWS ? [".exe", ".cmd", ".bat"] : [""];
export const VIRTUALENVS = [".venv", "venv"];
const VIRTUALENV_PROGRAMS = VIRTUALENVS.map((name) => join(name, IS_WINDOWS ? "Scripts" : "bin"));

function isProgram(path: string): boolean {
  try {
    if (!statSync(path, { throwIfNoEntry: false })?.isFile()) return false;
    accessSync(path, constants.X_OK);
    return true;
  } catch {
    return false;
  }
}

function programIn(folders: string[], name: string): string | undefined {
  const names = IS_WINDOWS && /\.\w+$/.test(name) ? [name] : ENDINGS.map((ending) => name + ending);
  return folders.flatMap((folder) => names.map((each) => resolve(folder, each))).find(isProgram);
}

export function namesIn(folder: string): string[] {
  try {
    return readdirSync(folder);
  } catch {
    return [];
  }
}

/** Finds the programs that one project can use, without running any. */
export class Programs {
  private readonly home: string;

  /** `folders` go from the project up to the workspace root. */
  constructor(
    private readonly folders: string[],
    private readonly env: Host["env"],
  ) {
    this.home = env.HOME ?? env.USERPROFILE ?? homedir();
  }

  /** The project's own copy comes first. A name with a slash is a path from the workspace root. */
  find(name: string): string | undefined {
    const { env, folders, home } = this;
    if (/[\\/]/.test(name))
      return programIn(
        folders.slice(-1),
        name.replace(/^~(?=[\\/])/, () => home),
      );
    const own = this.inProject([join("node_modules", ".bin"), ...VIRTUALENV_PROGRAMS]);
    const goPaths = (env.GOPATH || join(home, "go")).split(delimiter).map((folder) => join(folder, "bin"));
    const shared = [...(env.PATH ?? env.Path ?? "").split(delimiter), env.GOBIN ?? "", ...goPaths];
    return programIn([...own, ...shared, join(home, ".cargo", "bin")].filter(isAbsolute), name);
  }

  python(): string | undefined {
    return programIn(this.inProject(VIRTUALENV_PROGRAMS), "python");
  }

  /** The major version of the TypeScript package that a `tsc` belongs to, or 0. */
  typeScriptVersion(tsc: string): number {
    // On Windows and with pnpm, the program is a script near the package and not a link into it.
    const packages = [
      join(realpathSync(tsc), "../.."),
      join(tsc, "../../typescript"),
      join(tsc, "../node_modules/typescript"),
    ];
    const manifest = packages.map((folder) => join(folder, "package.json")).find((path) => existsSync(path));
    return Number(manifest && /"version"\s*:\s*"(\d+)/.exec(readFileSync(manifest, "utf8"))?.[1]) || 0;
  }

  /** rustup has a stand-in for each of its programs, whether or not that program is installed. */
  isEmptyRustupProxy(program: string): boolean {
    const rustup = programIn([dirname(program)], "rustup");
    if (!rustup || statSync(rustup).size !== statSync(program).size) return false;
    const toolchains = join(this.env.RUSTUP_HOME ?? join(this.home, ".rustup"), "toolchains");
    const folders = namesIn(toolchains).map((name) => join(toolchains, name, "bin"));
    return !programIn(folders, "rust-analyzer");
  }

  private inProject(subfolders: string[]): string[] {
    return this.folders.flatMap((folder) => subfolders.map((subfolder) => join(folder, subfolder)));
  }
}
