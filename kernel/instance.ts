import { dirname } from "node:path";
import type { DependencyContainer } from "tsyringe";
import type { Manifest, PluginContext, Scope } from "./contracts/kernel.ts";
import type { Point, Token } from "./contracts/tokens.ts";
import type { Plugin } from "./discovery.ts";
import { needsCode } from "./manifests.ts";
import type { PointSpec } from "./product.ts";

/** One activation of a plugin: the context that its code sees, and all that it registered. */
export class Instance implements PluginContext {
  readonly manifest: Manifest;
  readonly folder: string;
  readonly services = new Map<string, unknown>();
  private readonly bindings = new Map<string, unknown>();
  private readonly expected: string[];
  private readonly undos: (() => unknown)[] = [];

  /** `container` is the plugin's own child of its scope's, so it holds only what the manifest requires. */
  constructor(
    readonly plugin: Plugin,
    readonly scope: Scope,
    private readonly container: DependencyContainer,
    points: ReadonlyMap<string, PointSpec>,
  ) {
    this.manifest = plugin.manifest ?? { id: plugin.id, apiVersion: 1 };
    this.folder = dirname(plugin.path);
    this.expected = Object.entries(this.manifest.contributes ?? {}).flatMap(([name, items]) => {
      const point = points.get(name);
      return items.filter((item) => point && needsCode(point, item)).map((item) => bindingKey(name, item.name));
    });
  }

  get<Service>(token: Token<Service>): Service {
    if (!this.container.isRegistered(token, true))
      throw new Error(`The code uses the service "${token}". Add it to "requires" in the manifest.`);
    return this.container.resolve<Service>(token);
  }

  create<Made>(type: new (...services: never[]) => Made): Made {
    // tsyringe would pass undefined for a parameter that lacks @inject.
    const tokens = (Reflect.getOwnMetadata("injectionTokens", type) ?? {}) as Record<number, unknown>;
    for (let index = 0; index < type.length; index++) {
      if (!(index in tokens)) throw new Error(`Parameter ${index + 1} of ${type.name} has no @inject.`);
    }
    return this.container.resolve<Made>(type as new () => Made);
  }

  provide<Service>(token: Token<Service>, service: Service): void {
    if (!this.manifest.provides?.includes(token))
      throw new Error(`The code provides "${token}". Add it to "provides" in the manifest.`);
    this.services.set(token, service);
  }

  bind<Code>(point: Point<unknown, Code>, name: string, code: Code): void {
    const key = bindingKey(point, name);
    if (!this.expected.includes(key))
      throw new Error(`The code binds ${key}. Add it to "contributes" in the manifest.`);
    this.bindings.set(key, code);
  }

  onDispose(undo: () => unknown): void {
    this.undos.push(undo);
  }

  codeOf(point: string, name: string): unknown {
    return this.bindings.get(bindingKey(point, name));
  }

  async activate(): Promise<void> {
    await (await this.plugin.load?.())?.activate(this);
    const service = this.manifest.provides?.find((token) => !this.services.has(token));
    if (service) throw new Error(`The manifest lists "${service}" under "provides", but the code does not provide it.`);
    const unbound = this.expected.find((key) => !this.bindings.has(key));
    if (unbound) throw new Error(`The manifest declares ${unbound}, but the code does not bind it.`);
  }

  /** Runs every undo, even after one fails, and returns the failures. Safe to repeat. */
  async dispose(): Promise<unknown[]> {
    const failures: unknown[] = [];
    for (let undo = this.undos.pop(); undo; undo = this.undos.pop()) {
      try {
        await undo();
      } catch (error) {
        failures.push(error);
      }
    }
    return failures;
  }
}

function bindingKey(point: string, name: string): string {
  return `"${name}" in ${point}`;
}
