import { basename, dirname, extname, join, relative, sep } from "node:path";
import { holds, inject, injectable, messageOf } from "#kernel/api";
import { FILE_LIST } from "#kernel/contracts/files";
import { HOST, type Host, WORKSPACE, type Workspace } from "#kernel/contracts/kernel";
import { type Profile, PROFILE_DETECTORS, type Profiles, type ProjectFolder } from "#kernel/contracts/profiles";
import { SHELL, type Shell } from "#kernel/contracts/shell";
import { folderAt, upward } from "./folders.ts";
import { missingTool } from "./missing.ts";

const MAX_PROJECTS = 100;
const NOT_PROJECTS = /(^|\/)(node_modules|vendor|fixtures|testdata|\.?venv)\//;

@injectable()
export class ProjectProfiles implements Profiles {
  constructor(
    @inject(WORKSPACE) private readonly workspace: Workspace,
    @inject(SHELL) private readonly shell: Shell,
    @inject(HOST) private readonly host: Host,
  ) {}

  missingTool(profile: Profile, command: string): string | undefined {
    return missingTool(profile, command, this.host.env);
  }

  async list(folders?: string[]): Promise<Profile[]> {
    const searched = (folders ?? (await this.projectFolders())).slice(0, MAX_PROJECTS);
    const { root } = this.workspace;
    return (await Promise.all(searched.map((path) => this.in(folderAt(join(root, path), root, this.shell))))).flat();
  }

  /** Nearest first. */
  private async projectFolders(): Promise<string[]> {
    const { root } = this.workspace;
    const manifests = new Set(
      (await this.workspace.contributions(PROFILE_DETECTORS)).flatMap(({ data }) => data.manifests),
    );
    const files = (await (await this.workspace.find(FILE_LIST))?.under(root)) ?? [];
    const found = files
      .filter((path) => manifests.has(basename(path)) && !NOT_PROJECTS.test(path))
      .map((path) => dirname(path));
    return [...new Set([".", ...found])].sort(
      (a, b) => a.split("/").length - b.split("/").length || a.localeCompare(b),
    );
  }

  async of(absolute: string): Promise<Profile | undefined> {
    const { root } = this.workspace;
    if (!holds(root, absolute)) return undefined;
    const detectors = await this.workspace.contributions(PROFILE_DETECTORS);
    const language = detectors.find(({ data }) => data.extensions.includes(extname(absolute)))?.name;
    for (const folder of upward(folderAt(absolute, root, this.shell))) {
      const profiles = (await this.in(folder)).filter((profile) => !language || profile.language === language);
      if (profiles.length) return profiles.find(({ test }) => test) ?? profiles[0];
    }
    return undefined;
  }

  commandLine({ activate }: Profile, command: string): string {
    return activate ? `${activate}${this.shell.kind === "bash" ? " &&" : ";"} ${command}` : command;
  }

  private async in(folder: ProjectFolder): Promise<Profile[]> {
    const root = relative(this.workspace.root, folder.absolute).replaceAll(sep, "/") || ".";
    const profiles: Profile[] = [];
    for (const detector of await this.workspace.contributions(PROFILE_DETECTORS)) {
      const manifest = detector.data.manifests.find((each) => folder.has(each));
      if (!manifest) continue;
      const language = detector.name;
      const name = root === "." ? language : `${language}:${root}`;
      const profile: Profile = { name, language, root, path: join(folder.absolute, manifest) };
      try {
        Object.assign(profile, await (await detector.load())(folder));
      } catch (error) {
        profile.problem = messageOf(error);
      }
      profiles.push({ ...profile, ...this.workspace.settings.get("executionProfiles")[name] });
    }
    return profiles;
  }
}
