// The marketplaces that the user has added. Each has a file of its own, so that two processes never write the same one.
import fs from "node:fs";
import { basename, join } from "node:path";
import { didYouMean, ifPresent, isJsonObject, messageOf, saveFile, SleepyError } from "#kernel/api";
import type { Action, Problem } from "#kernel/contracts/problems";
import { PluginMarketplace, type Reading, type Tools } from "./marketplace.ts";

export interface Added {
  /** As it was when the marketplace was added. Installed plugins remember it. */
  name: string;
  marketplace: PluginMarketplace;
  reading: Reading;
}

const VERSION = 1;

export const ADD_HELP: Action = { label: "See how to add a marketplace", command: ["help", "plugins", "marketplaces"] };

export class AddedMarketplaces {
  private readonly folder: string;

  constructor(private readonly tools: Tools) {
    this.folder = join(tools.host.home, "marketplaces");
  }

  names(): string[] {
    const files = ifPresent(() => fs.readdirSync(this.folder)) ?? [];
    return files.flatMap((file) => (file.endsWith(".json") ? basename(file, ".json") : [])).sort();
  }

  has(name: string): boolean {
    return this.names().includes(name.toLowerCase());
  }

  nameOf(source: string): string | undefined {
    return this.names().find((name) => this.recordedSource(name) === source);
  }

  open(name: string): PluginMarketplace {
    return new PluginMarketplace(this.sourceOf(name), undefined, this.tools);
  }

  /** A marketplace that cannot be read is a problem, and does not hide the others. */
  async read(
    { names = this.names(), refresh = false, offline = false },
    signal?: AbortSignal,
  ): Promise<{ items: Added[]; problems: Problem[] }> {
    const [items, problems] = [[] as Added[], [] as Problem[]];
    for (const name of names.map((each) => each.toLowerCase())) {
      const path = this.pathOf(name);
      try {
        const marketplace = this.open(name);
        const reading = offline
          ? marketplace.readOffline()
          : refresh
            ? marketplace.refresh(signal)
            : marketplace.read(signal);
        items.push({ name, marketplace, reading: await reading });
      } catch (error) {
        signal?.throwIfAborted();
        problems.push({
          path,
          message: `The marketplace ${name} cannot be read. ${messageOf(error)}`,
          severity: "error",
          ...(offline && { actions: [{ label: "Refresh it", command: ["plugins", "marketplaces", "refresh", name] }] }),
        });
      }
    }
    return { items, problems };
  }

  async add(source: string, root: string, signal?: AbortSignal): Promise<Added> {
    const marketplace = new PluginMarketplace(source, root, this.tools);
    const reading = await marketplace.refresh(signal);
    const name = reading.name.toLowerCase();
    // Otherwise the plugins of the first would get their updates from the second.
    if (this.has(name) && this.sourceOf(name) !== marketplace.source)
      throw new SleepyError({
        code: "marketplace.taken",
        problem: `You already have a marketplace named ${name}, from ${this.sourceOf(name)}.`,
        actions: [{ label: "Remove it first", command: ["plugins", "marketplaces", "remove", name] }],
      });
    const record = { version: VERSION, source: marketplace.source };
    await saveFile(join(this.folder, `${name}.json`), `${JSON.stringify(record, null, 2)}\n`);
    return { name, marketplace, reading };
  }

  remove(name: string): void {
    const path = this.pathOf(name);
    try {
      this.open(name).forget();
    } catch {
      // Its record is broken or its folder is gone, which is a good reason to remove it.
    }
    fs.rmSync(path);
  }

  private pathOf(name: string): string {
    if (this.has(name)) return join(this.folder, `${name.toLowerCase()}.json`);
    throw new SleepyError({
      code: "usage.unknown-marketplace",
      problem: `You have not added a marketplace named "${name}".${didYouMean(name, this.names())}`,
      actions: [ADD_HELP],
    });
  }

  recordedSource(name: string): string | undefined {
    const text = fs.readFileSync(this.pathOf(name), "utf8");
    const { version, source } = (isJsonObject(text) ? JSON.parse(text) : {}) as { version?: unknown; source?: unknown };
    return version === VERSION && typeof source === "string" ? source : undefined;
  }

  private sourceOf(name: string): string {
    const source = this.recordedSource(name);
    if (source) return source;
    throw new SleepyError({
      code: "marketplace.invalid",
      problem: `${this.pathOf(name)} is damaged, or was written by a newer version of SleepyCode.`,
      next: "Remove the marketplace, and add it again.",
    });
  }
}
