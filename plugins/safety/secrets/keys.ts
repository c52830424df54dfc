import { existsSync } from "node:fs";
import { join } from "node:path";
import { inject, injectable } from "#kernel/api";
import { HOST, type Host, WORKSPACE, type Workspace } from "#kernel/contracts/kernel";
import { HOST_SECRETS, type Secrets } from "#kernel/contracts/secrets";
import { declaredKeyVariables, endpointKeyVariables, presetKeyVariables } from "./key-variables.ts";
import type { ProjectKeys } from "./project-keys.ts";
import type { SharedStore } from "./shared-store.ts";

/** Shared by the whole process: a key that one folder has read is a secret in every other. */
const seen = new Set<string>();

interface Variables {
  schemas: object;
  names: string[];
  /** With every preset's. */
  all: string[];
  presets: [preset: string, variable: string][];
}

@injectable()
export class Keys implements Secrets {
  private loaded?: Promise<SharedStore>;
  /** Asked for at each call, and the same until a reload brings new settings, and with them new schemas. */
  private variables?: Variables;
  private readonly namesRead = new Set<string>();

  constructor(
    @inject(HOST) private readonly host: Host,
    @inject(WORKSPACE) readonly workspace: Workspace,
  ) {}

  async get(name: string, { environmentOnly = false, storedOnly = false } = {}): Promise<string | undefined> {
    let value = storedOnly ? undefined : this.host.env[name]?.trim() || (await this.fromProject(name));
    if (!environmentOnly)
      value ??= (await (await this.workspace.find(HOST_SECRETS))?.get(name)) ?? (await this.fromShared(name));
    if (!value) return value;
    seen.add(value);
    this.namesRead.add(name);
    return value;
  }

  /** A shared secret is renewed where it is, or the terminal would be left with a dead token. */
  async set(name: string, value: string): Promise<void> {
    seen.add(value);
    const [own, shared] = [await this.workspace.find(HOST_SECRETS), await this.shared()];
    const isShared = this.workspace.settings.get("shareKeys") || shared.places().has(name);
    await (own && ((await own.get(name)) || !isShared) ? own : shared).set(name, value);
  }

  async delete(name: string): Promise<void> {
    await (await this.workspace.find(HOST_SECRETS))?.delete(name);
    await (await this.shared()).delete(name);
  }

  known(): string[] {
    const inEnvironment = this.declared().all.flatMap((name) => this.host.env[name]?.trim() || []);
    return [...new Set([...seen, ...inEnvironment])];
  }

  /** A preset's variable counts only once it is used, because the user's own programs may need it, as many need HF_TOKEN. */
  keyVariables(model = this.workspace.settings.get("model")): string[] {
    const { names, presets } = this.declared();
    const used = presets.filter(([preset, name]) => this.namesRead.has(name) || model?.startsWith(`${preset}/`));
    return [...new Set([...names, ...used.map(([, name]) => name)])];
  }

  watchedPaths(): string[] {
    return [this.sharedPath];
  }

  private declared(): Variables {
    const { workspace } = this;
    const { schemas } = workspace.settings;
    if (this.variables?.schemas !== schemas) {
      const names = [...declaredKeyVariables(workspace), ...endpointKeyVariables(workspace)];
      const presets = presetKeyVariables(workspace);
      this.variables = { schemas, names, presets, all: [...new Set([...names, ...presets.map(([, name]) => name)])] };
    }
    return this.variables;
  }

  shared(): Promise<SharedStore> {
    return (this.loaded ??= import("./shared-store.ts").then(
      ({ SharedStore }) => new SharedStore(this.sharedPath, this.workspace),
    ));
  }

  /** Undefined where the project has no .env. */
  async projectKeys(): Promise<ProjectKeys | undefined> {
    const path = join(this.workspace.configRoot, ".env");
    if (!existsSync(path)) return undefined;
    return (await import("./project-keys.ts")).readProjectKeys(path, this.declared().all, this.host.env);
  }

  private get sharedPath(): string {
    return join(this.host.home, "credentials.json");
  }

  /** Without the file, the store's code need not load. */
  private async fromShared(name: string): Promise<string | undefined> {
    return existsSync(this.sharedPath) ? (await this.shared()).get(name) : undefined;
  }

  private async fromProject(name: string): Promise<string | undefined> {
    return this.workspace.trust.trusted ? (await this.projectKeys())?.values.get(name) : undefined;
  }
}
