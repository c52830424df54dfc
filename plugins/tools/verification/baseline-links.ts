// Links and editable installs lead back to the changed files. In the baseline they must lead to its own copies.
import { existsSync, readdirSync, realpathSync, statSync } from "node:fs";
import { copyFile, mkdir, symlink } from "node:fs/promises";
import { basename, isAbsolute, join, relative } from "node:path";
import { holds, ifPresent, readText } from "#kernel/api";

const namesIn = (folder: string): string[] => ifPresent(() => readdirSync(folder)) ?? [];

export class BaselineLinks {
  /** The copies of the folders that a virtualenv imports from the workspace. */
  readonly pythonPath: string[] = [];

  constructor(
    private readonly root: string,
    private readonly copy: string,
  ) {}

  /** Makes the copy's version of `path` lead to what `path` leads to, or to the copy of that. */
  async link(path: string): Promise<void> {
    const real = ifPresent(() => realpathSync(path));
    if (!real) return;
    const target = this.isOwnCode(real) ? this.copyOf(real) : real;
    // Windows allows links to files only for administrators.
    if (statSync(real).isDirectory()) await symlink(target, this.copyOf(path), "junction");
    else if (existsSync(target)) await copyFile(target, this.copyOf(path));
  }

  async linkDependencies(folder: string): Promise<void> {
    if (basename(folder) === "node_modules") return this.linkPackages(folder);
    const libraries = namesIn(join(folder, "lib")).map((python) => join(folder, "lib", python));
    for (const packages of [join(folder, "Lib"), ...libraries].map((each) => join(each, "site-packages")))
      for (const name of namesIn(packages).filter((each) => each.endsWith(".pth"))) {
        const lines = readText(join(packages, name)).split(/\r?\n/);
        this.pythonPath.push(...lines.filter((line) => this.isOwnCode(line)).map((line) => this.copyOf(line)));
      }
    await this.link(folder);
  }

  /** One link is enough, unless the folder has links to a monorepo's own packages. */
  private async linkPackages(folder: string): Promise<void> {
    if (!this.hasOwnPackage(folder)) return this.link(folder);
    await mkdir(this.copyOf(folder));
    for (const name of namesIn(folder))
      await (name.startsWith("@") ? this.linkPackages(join(folder, name)) : this.link(join(folder, name)));
  }

  private hasOwnPackage(folder: string): boolean {
    return readdirSync(folder, { withFileTypes: true }).some((entry) => {
      const path = join(folder, entry.name);
      if (entry.isSymbolicLink()) return this.isOwnCode(ifPresent(() => realpathSync(path)) ?? "");
      return entry.name.startsWith("@") && entry.isDirectory() && this.hasOwnPackage(path);
    });
  }

  /** The copy has its own version of it, and not only a link. */
  private isOwnCode(path: string): boolean {
    const real = isAbsolute(path) && holds(this.root, path) && ifPresent(() => realpathSync(this.copyOf(path)));
    return Boolean(real && holds(this.copy, real));
  }

  private copyOf(path: string): string {
    return join(this.copy, relative(this.root, path));
  }
}
