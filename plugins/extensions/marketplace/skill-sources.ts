// Searches SkillsMP, and opens the files at a skill's address.
import { SleepyError } from "#kernel/api";
import { GIT } from "#kernel/contracts/git";
import type { Http } from "#kernel/contracts/http";
import type { Workspace } from "#kernel/contracts/kernel";
import type { Marketplace, SearchRequest } from "#kernel/contracts/marketplace";
import { type Address, addressOf } from "./address.ts";
import { type Service, serviceWithToken } from "./download.ts";
import { type GitHubFolder, gitHubFolder, treeOfFolder } from "./github.ts";
import { folderTree, gitTree } from "./local-trees.ts";
import { SkillsMp } from "./skillsmp.ts";
import type { Tree } from "./tree.ts";

const REUSE_MS = 10 * 60_000;

export const notOnGitHub = (link: string): SleepyError =>
  new SleepyError({ code: "marketplace.refused", problem: `SkillsMP points to ${link}, which is not on GitHub.` });

export class SkillSources {
  private readonly index = new SkillsMp();
  private latest?: { at: number; folder: GitHubFolder };

  constructor(
    private readonly workspace: Workspace,
    private readonly http: Http,
  ) {}

  async search(request: SearchRequest, signal?: AbortSignal): ReturnType<Marketplace["search"]> {
    return this.index.search(
      request,
      this.workspace.settings.get("skillsmpUrl"),
      await this.service("SkillsMP", signal),
    );
  }

  async open(address: Address, signal?: AbortSignal): Promise<Tree> {
    const { settings } = this.workspace;
    switch (address.kind) {
      case "folder":
        return folderTree(address.path);
      case "git":
        return gitTree(address.url, address.ref, await this.workspace.get(GIT), signal);
      case "github": {
        const service = await this.service("GitHub", signal);
        const folder = await gitHubFolder(address, service, settings);
        this.latest = { at: Date.now(), folder };
        return treeOfFolder(folder, service, settings);
      }
      case "skillsmp": {
        const service = await this.service("SkillsMP", signal);
        const link = await this.index.gitHubLinkOf(address.url, settings.get("skillsmpUrl"), service);
        const listed = addressOf(link);
        if (listed.kind === "github") return this.open(listed, signal);
        throw notOnGitHub(link);
      }
    }
  }

  /** The folder on GitHub that was just opened, at the same commit. GitHub's API allows only 60 requests per hour. */
  async reopen(source: string, signal?: AbortSignal): Promise<Tree | undefined> {
    const { latest } = this;
    if (latest?.folder.source !== source || Date.now() - latest.at > REUSE_MS) return undefined;
    return treeOfFolder(latest.folder, await this.service("GitHub", signal), this.workspace.settings);
  }

  private service(name: "GitHub" | "SkillsMP", signal?: AbortSignal): Promise<Service> {
    return serviceWithToken(name, this.workspace, { http: this.http, signal });
  }
}
