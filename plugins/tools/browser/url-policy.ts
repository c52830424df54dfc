import { existsSync } from "node:fs";
import { fileURLToPath, pathToFileURL } from "node:url";
import { matchesHost, SleepyError } from "#kernel/api";
import { OPEN_CLASSES, PATHS } from "#kernel/contracts/files";
import { HTTP } from "#kernel/contracts/http";
import type { Workspace } from "#kernel/contracts/kernel";
import type { Plan } from "#kernel/contracts/tools";

/** Which addresses the browser may load, whether the model or a page asks for them. */
export class UrlPolicy {
  private readonly approved = new Set<string>();

  constructor(private readonly workspace: Workspace) {}

  /** What opening an address means to policy. */
  async plan(typed: string): Promise<Pick<Plan, "effects" | "alwaysAsk"> & { url: URL }> {
    const url = await this.read(typed.trim());
    if (url.protocol === "file:") {
      const { absolute } = (await this.workspace.get(PATHS)).admit(fileURLToPath(url));
      // Its scripts can reach the web, as any page's can.
      return {
        url,
        effects: [
          { kind: "file.read", path: absolute },
          { kind: "other", risk: "R1", description: "The browser will run the page's scripts." },
        ],
      };
    }
    if (url.href === "about:blank") return { url, effects: [] };
    if (/^https?:$/.test(url.protocol))
      return { url, effects: [{ kind: "network", host: url.hostname }], alwaysAsk: await this.needsApproval(url) };
    throw new SleepyError({
      code: "browser.address",
      problem: `The browser does not open ${url.protocol} URLs.`,
      next: "Use an http, https or file URL.",
    });
  }

  approve({ hostname }: URL): void {
    this.approved.add(hostname);
  }

  get hasDenylist(): boolean {
    return this.workspace.settings.get("hostDenylist").length > 0;
  }

  denies({ hostname }: URL): boolean {
    return matchesHost(hostname, this.workspace.settings.get("hostDenylist"));
  }

  async refusal(address: string): Promise<string | undefined> {
    const url = new URL(address);
    if (url.protocol === "file:") {
      const isOpen =
        !url.host && OPEN_CLASSES.includes((await this.workspace.get(PATHS)).classify(fileURLToPath(url)).class);
      return isOpen ? undefined : `${address} is protected or outside the workspace`;
    }
    if (!/^(http|ws)s?:$/.test(url.protocol)) return undefined;
    if (this.denies(url)) return `${url.hostname} is listed in hostDenylist`;
    return (await this.needsApproval(url))
      ? `${url.hostname} is a private address. Open it with browser_navigate, which asks the user for approval`
      : undefined;
  }

  /** Loopback is where dev servers are, so only other private addresses need approval. */
  private async needsApproval({ hostname }: URL): Promise<boolean> {
    if (this.approved.has(hostname) || matchesHost(hostname, this.workspace.settings.get("trustedHosts"))) return false;
    return (await (await this.workspace.get(HTTP)).reach(hostname)) === "private";
  }

  private async read(typed: string): Promise<URL> {
    if (/^[a-z][\w+.-]+:(?!\d)/i.test(typed)) return new URL(typed);
    const { absolute } = (await this.workspace.get(PATHS)).classify(typed);
    if (existsSync(absolute)) return pathToFileURL(absolute);
    const isPublic = (await (await this.workspace.get(HTTP)).reach(new URL(`http://${typed}`).hostname)) === "public";
    return new URL(`${isPublic ? "https" : "http"}://${typed}`);
  }
}
