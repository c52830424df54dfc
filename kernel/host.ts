// oxlint-disable-next-line import/no-unassigned-import -- tsyringe needs the polyfill first
import "reflect-metadata/lite";
import { homedir } from "node:os";
import { join, resolve } from "node:path";
import { Catalog, type Kernel } from "./catalog.ts";
import type { Host, HostKind, Manifest, ScopeKind, Workspace, WorkspaceOptions } from "./contracts/kernel.ts";
import { HOST } from "./contracts/kernel.ts";
import type { JsonSchema, Problem, Violation } from "./contracts/problems.ts";
import { MANIFEST_PATTERN } from "./discovery.ts";
import { ManifestReader } from "./manifests.ts";
import { expand } from "./util/patterns.ts";
import { CONFIG_FOLDER, type Locations } from "./locations.ts";
import type { Product } from "./product.ts";
import { ReloadingScope } from "./reloading-scope.ts";
import { trustedFolders } from "./trust-record.ts";
import { Validator } from "./util/validation.ts";
import { WorkspaceScope } from "./workspace.ts";

export interface HostOptions {
  kind: HostKind;
  product: Product;
  productRoot: string;
  env?: Readonly<Record<string, string | undefined>>;
  /** Services that the surrounding program supplies, by token. */
  services?: Record<string, unknown>;
}

const KERNEL_SERVICES: Record<string, ScopeKind> = {
  host: "host",
  scope: "host",
  settings: "host",
  workspace: "workspace",
};

export async function startHost(options: HostOptions): Promise<Host> {
  const { kind, product, productRoot, env = process.env, services = {} } = options;
  const validator = new Validator(product.precompiled);
  const given = new Map(Object.entries(KERNEL_SERVICES));
  for (const token of Object.keys(services)) given.set(token, "host");
  const kernel: Kernel = { product, validator, manifests: new ManifestReader(validator, product.schemas), given };
  const userFolder = homedir();
  const home = resolve(env.SLEEPYCODE_HOME || join(userFolder, CONFIG_FOLDER));
  const locations: Locations = { hostKind: kind, productRoot, home, userFolder, env, flags: {} };
  return new HostScope(await Catalog.read(kernel, locations), kernel, locations, services);
}

class HostScope extends ReloadingScope implements Host {
  readonly hostKind: HostKind;
  readonly version: string;
  readonly home: string;
  readonly productRoot: string;
  readonly env: Host["env"];

  constructor(catalog: Catalog, kernel: Kernel, locations: Locations, services: Record<string, unknown>) {
    super("host", catalog, kernel, () => locations);
    this.hostKind = locations.hostKind;
    this.version = kernel.product.version;
    this.home = locations.home;
    this.productRoot = locations.productRoot;
    this.env = locations.env;
    for (const [token, service] of Object.entries({ ...services, [HOST]: this }))
      this.container.registerInstance(token, service);
  }

  openWorkspace(folder: string, options: WorkspaceOptions = {}): Promise<Workspace> {
    return WorkspaceScope.open(this, this.kernel, this.catalog.locations, folder, options);
  }

  validate(schema: JsonSchema, value: unknown): Promise<Violation[]> {
    return this.kernel.validator.validate(schema, value);
  }

  async inspectPlugin(folder: string): Promise<{ manifest?: Manifest; problems: Problem[] }> {
    const [path] = expand(folder, MANIFEST_PATTERN);
    if (!path) return { problems: [{ path: folder, message: "There is no plugin.yaml here.", severity: "error" }] };
    const { manifests } = this.kernel;
    const file = await manifests.read(path);
    const ownPoints = manifests.pointsOf(file.manifest ? [file.manifest] : []);
    await manifests.checkContributions(file, new Map([...ownPoints, ...this.catalog.points]));
    const inCode = await (await import("./code-problems.ts")).syntaxProblemOf(file, this.productRoot);
    return { manifest: file.manifest, problems: [...file.problems, ...(inCode ? [inCode] : [])] };
  }

  trustedFolders(): string[] {
    return trustedFolders(this.home);
  }
}
