import { holds, inject, injectable } from "#kernel/api";
import { PATHS } from "#kernel/contracts/files";
import { HTTP } from "#kernel/contracts/http";
import { HOST, type Host, WORKSPACE, type Workspace } from "#kernel/contracts/kernel";
import { PERMISSION_RULES } from "#kernel/contracts/permission-rules";
import type { Run } from "#kernel/contracts/runs";
import type { Settings } from "#kernel/contracts/settings";
import type { Launch } from "#kernel/contracts/shell";
import type { PreparedCall, ToolResult } from "#kernel/contracts/tools";
import { adviceFor } from "./advice.ts";
import { blockedPaths, createGranted, isUsedBy } from "./blocked-paths.ts";
import { withBlocks } from "./blocks.ts";
import { prepareCaches } from "./caches.ts";
import { commandOf, onlyPrints } from "./command-text.ts";
import { type Confinement, unavailable } from "./confinement.ts";
import { fileRules, type FileRules } from "./file-rules.ts";
import { removePlantedLinks } from "./git-folders.ts";
import { hintsFor } from "./hints.ts";
import { HostFilter, type HostWatch, SHARED_ADDRESS } from "./host-filter.ts";
import { existing, type Places, placesOf } from "./places.ts";
import { proxyVariables, serveProxy } from "./proxy.ts";
import { registriesOf } from "./registries.ts";

/** One network, and the processes in it. Runs that may reach the same hosts share one. */
interface Instance {
  confinement: Confinement;
  hosts: HostFilter;
}

@injectable()
export class CommandSandbox {
  private readonly places: Places;
  private readonly instances = new Map<string, Promise<Instance>>();
  /** `files` is set once the call has waited for a command. */
  private readonly watched = new WeakMap<PreparedCall, { watch: HostWatch; files?: FileRules }>();

  constructor(
    @inject(HOST) host: Host,
    @inject(WORKSPACE) private readonly workspace: Workspace,
  ) {
    this.places = placesOf(host, workspace);
  }

  async check(settings: Settings): Promise<void> {
    const { root, userFolder } = this.places;
    if (!settings.get("sandbox") && holds(root, existing([userFolder])[0] ?? userFolder))
      throw unavailable("this folder contains your whole home folder", "Open a project's folder instead.");
    await this.instance(settings);
  }

  async describe(run: Run): Promise<string> {
    return adviceFor(run);
  }

  async wrap(launch: Launch, { settings, scope }: Run, call: PreparedCall | undefined): Promise<Launch> {
    const { confinement } = await this.instance(settings);
    const configuration = (await (await scope.get(PATHS)).configuration?.(scope)) ?? [];
    const rules = (await scope.find(PERMISSION_RULES))?.list() ?? [];
    const granted = call?.access?.all.paths ?? [];
    for (const path of granted) createGranted(path);
    const caches = prepareCaches(this.places, launch);
    const files = fileRules(this.places, {
      writable: [
        ...settings.get("sandboxWritable"),
        ...rules.flatMap(({ kind, value }) => (kind === "path" ? [value] : [])),
        ...granted,
      ],
      readOnly: configuration.map(({ path }) => path),
      approved: call?.approvedConfiguration ?? [],
      caches,
    });
    const watched = call && this.watched.get(call);
    if (watched && !watched.files) watched.watch.address = confinement.newProxyAddress?.() ?? SHARED_ADDRESS;
    if (watched) watched.files = files;
    const env = { ...launch.env, ...caches.env };
    const proxy = proxyVariables(watched?.watch.address ?? SHARED_ADDRESS, await confinement.proxyPort(), env);
    return confinement.wrap({ ...launch, env: { ...env, ...proxy } }, files);
  }

  /** Adds to a call's result what the sandbox blocked while it ran. */
  async watch(call: PreparedCall, run: Run, work: () => Promise<ToolResult>): Promise<ToolResult> {
    const { confinement, hosts } = await this.instance(run.settings);
    const startedAt = Date.now();
    const watch = { granted: call.access?.all.hosts ?? [], address: SHARED_ADDRESS, blocked: new Set<string>() };
    this.watched.set(call, { watch });
    hosts.watches.add(watch);
    const result = await work().finally(() => hosts.watches.delete(watch));
    const { files } = this.watched.get(call) ?? {};
    removePlantedLinks(files?.gitFolders ?? []);
    await confinement.publishPorts?.();
    const rules = await run.scope.find(PERMISSION_RULES);
    rules?.markUsed(rules.list().filter(({ kind, value }) => kind === "path" && isUsedBy(value, call, startedAt)));
    const mayShowErrors = !onlyPrints(call);
    const blocks = {
      hosts: [...watch.blocked],
      otherHosts: hosts.takeOthers(),
      paths: files && mayShowErrors ? blockedPaths(result.text, call, files, this.places) : [],
      hints: mayShowErrors ? hintsFor(result, commandOf(call)) : [],
      canRepeat: Boolean(files) && !result.details?.job,
    };
    return withBlocks(result, blocks, call, run);
  }

  async close(): Promise<void> {
    for (const starting of this.instances.values()) (await starting.catch(() => undefined))?.confinement.close();
  }

  private async instance(settings: Settings): Promise<Instance> {
    const [listed, denied] = [settings.get("sandboxHosts"), settings.get("hostDenylist") ?? []];
    const key = JSON.stringify([listed, denied]);
    const known = this.instances.get(key);
    const running = await known?.catch(() => undefined);
    if (running && !running.confinement.hasEnded) return running;
    // Another call may have started a new one in the meantime.
    const latest = this.instances.get(key);
    const starting = latest && latest !== known ? latest : this.start(listed, denied);
    this.instances.set(key, starting);
    return starting;
  }

  private async start(listed: string[], denied: string[]): Promise<Instance> {
    if (process.platform !== "linux" && process.platform !== "darwin")
      throw unavailable("it needs Linux or macOS", "On Windows, run SleepyCode in WSL 2.");
    const { places, workspace } = this;
    const hosts = new HostFilter(
      () => [...listed, ...registriesOf(places)],
      denied,
      await workspace.find(PERMISSION_RULES),
    );
    const proxy = serveProxy(hosts, await workspace.get(HTTP));
    const confinement =
      process.platform === "linux"
        ? await (await import("./linux/bubblewrap.ts")).Bubblewrap.start(places, hosts, proxy)
        : await (await import("./seatbelt.ts")).startSeatbelt(proxy);
    return { confinement, hosts };
  }
}
