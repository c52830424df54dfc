import { existsSync, rmSync } from "node:fs";
import { dirname, join, sep } from "node:path";
import { inject, injectable, recoverFolders, SleepyError } from "#kernel/api";
import { HTTP, type Http } from "#kernel/contracts/http";
import { HOST, type Host, WORKSPACE, type Workspace } from "#kernel/contracts/kernel";
import type {
  Marketplace,
  Origin,
  PreviewOptions,
  SearchRequest,
  SkillPackage,
  SkillUpdate,
} from "#kernel/contracts/marketplace";
import { inOtherFolders } from "#kernel/contracts/other-folders";
import { disableAction, disablingPattern, type Skill, SKILLS, type Skills } from "#kernel/contracts/skills";
import { addressOf } from "./address.ts";
import { diffOf } from "./diff.ts";
import { filesIn, originIn, writeSkill } from "./installed.ts";
import { foldersIn, hashOf, packageOf } from "./package.ts";
import { placeFor, takenError } from "./place.ts";
import { SkillSources } from "./skill-sources.ts";
import { withTree } from "./tree.ts";

@injectable()
export class SkillMarket implements Marketplace {
  readonly sources: SkillSources;

  constructor(
    @inject(HOST) private readonly host: Host,
    @inject(WORKSPACE) private readonly workspace: Workspace,
    @inject(SKILLS) private readonly skills: Skills,
    @inject(HTTP) http: Http,
  ) {
    this.sources = new SkillSources(workspace, http);
    for (const where of ["user", "workspace"] as const) recoverFolders(this.folderFor(where));
  }

  async search(request: SearchRequest, signal?: AbortSignal): ReturnType<Marketplace["search"]> {
    return this.sources.search(request, signal);
  }

  async preview(source: string, options: PreviewOptions = {}): Promise<SkillPackage[]> {
    const address = addressOf(source, this.workspace.root);
    return withTree(await this.sources.open(address, options.signal), async (tree) => {
      const skill = options.skill ?? (address.kind === "github" ? address.skill : undefined);
      const packages: SkillPackage[] = [];
      for (const folder of await foldersIn(tree, this.skills, { ...options, skill }))
        packages.push(await packageOf(tree, folder, this.skills));
      return packages;
    });
  }

  async install(skill: SkillPackage, where: "user" | "workspace" = "user"): Promise<string> {
    const place = await this.freePlace(skill, where);
    writeSkill(place, skill);
    await this.workspace.reload();
    return join(place, skill.files.find(({ path }) => path.toLowerCase() === "skill.md")?.path ?? "");
  }

  async checkInstall(skill: Origin & { name: string }, where: "user" | "workspace" = "user"): Promise<void> {
    await this.freePlace(skill, where);
  }

  /** Built-in skills, plugins' skills and those in other products' folders are not ours to change. */
  manages({ path, source, folders }: Skill): boolean {
    return !folders && source !== "built-in" && dirname(path).startsWith(this.folderFor(source) + sep);
  }

  originOf(skillPath: string): Origin | undefined {
    return originIn(dirname(skillPath));
  }

  async checkUpdate(name: string, signal?: AbortSignal): Promise<SkillUpdate> {
    const place = await this.placeOf(name);
    const origin = originIn(place);
    if (!origin)
      throw new SleepyError({
        code: "usage.no-origin",
        problem: `"${name}" was not installed from a source, so it has no updates.`,
        next: `Edit it in ${place}.`,
      });
    const [fresh] = (await this.preview(origin.source, { skill: origin.folder, signal })) as [SkillPackage];
    const installed = await filesIn(place);
    const installedHash = hashOf(installed);
    return {
      fresh,
      diff: fresh.hash === origin.hash ? "" : diffOf(installed, fresh.files),
      edited: installedHash !== origin.hash,
      installedHash,
    };
  }

  async applyUpdate(name: string, { fresh, installedHash }: SkillUpdate): Promise<void> {
    const place = await this.placeOf(name);
    if (installedHash && hashOf(await filesIn(place)) !== installedHash)
      throw new SleepyError({
        code: "marketplace.changed",
        problem: `The files of "${name}" have changed since you saw the update.`,
        next: "Check for the update again.",
      });
    writeSkill(place, fresh);
    await this.workspace.reload();
  }

  async remove(name: string): Promise<void> {
    const skill = await this.managed(name);
    rmSync(dirname(skill.path), { recursive: true });
    await this.workspace.reload();
    if (!skill.disabledBy || disablingPattern(skill)) return;
    // Otherwise it would be disabled when it is installed again.
    const skillsOf = async (workspace: Workspace): Promise<Skill[]> =>
      (await (await workspace.find(SKILLS))?.list({ withDisabled: true }))?.items ?? [];
    const items = [...(await skillsOf(this.workspace)), ...(await inOtherFolders(this.host, this.workspace, skillsOf))];
    const disabledBy = skill.disabledBy.filter((entry) => !items.some((other) => other.disabledBy?.includes(entry)));
    await this.skills.setEnabled({ ...skill, disabledBy }, true);
  }

  async placeOf(name: string): Promise<string> {
    return dirname((await this.managed(name)).path);
  }

  private folderFor(where: "user" | "workspace"): string {
    return where === "user" ? join(this.host.home, "skills") : join(this.workspace.configRoot, ".sleepycode", "skills");
  }

  private async managed(name: string): Promise<Skill> {
    const skill = await this.skills.get(name, { withDisabled: true });
    if (this.manages(skill)) return skill;
    const plugin = skill.folders && skill.plugin;
    throw new SleepyError({
      code: "usage.not-ours",
      problem: plugin
        ? `"${name}" is part of the plugin "${plugin}", and is updated or removed only with it.`
        : `"${name}" is in ${dirname(skill.path)}, which SleepyCode only reads.`,
      actions: [
        ...(skill.disabledBy ? [] : [disableAction(skill.name)]),
        ...(plugin ? [{ label: "Remove the plugin", command: ["plugins", "remove", plugin] }] : []),
      ],
    });
  }

  private async freePlace(skill: Origin & { name: string }, where: "user" | "workspace"): Promise<string> {
    const { items } = await this.skills.list({ withDisabled: true });
    const nameIn = (folder: string): string | undefined =>
      items.find(({ path }) => dirname(path) === folder)?.names.at(-1);
    const place = placeFor(skill, this.folderFor(where), nameIn);
    if (existsSync(place) && hashOf(await filesIn(place)) !== originIn(place)?.hash)
      throw takenError(place, "a version that you have edited", skill.name);
    return place;
  }
}
