import type { Client } from "@modelcontextprotocol/sdk/client/index.js";
import { codeOf, messageOf, SleepyError } from "#kernel/api";
import type { Host, Workspace } from "#kernel/contracts/kernel";
import type { McpStatus } from "#kernel/contracts/mcp";
import type { ToolContext } from "#kernel/contracts/tools";
import { type Definition, targetOf } from "./definitions.ts";
import { toolNames } from "./names.ts";
import { type Offer, OfferCache } from "./offer-cache.ts";
import { allPages } from "./paging.ts";

export const NEEDS_LOGIN = "mcp.needs-login";
const CONNECTION_CLOSED = -32_000;

/** One server. It connects when first used, and again at the next use after it has failed or gone. */
export class Connection {
  /** The calls now running, to which the server's questions are put. */
  readonly calls = new Set<ToolContext>();
  private readonly cache: OfferCache;
  private link?: { client: Promise<Client>; stop: AbortController };
  private listing?: Promise<Offer>;
  private offer?: Offer;
  private state: Pick<McpStatus, "state" | "error"> = { state: "idle" };

  constructor(
    readonly definition: Definition,
    readonly host: Host,
    readonly workspace: Workspace,
    private readonly onChange: () => void,
  ) {
    this.cache = new OfferCache(host.home, workspace.root, definition);
  }

  get name(): string {
    return this.definition.server.name;
  }

  private get isEnabled(): boolean {
    return this.definition.server.enabled !== false && this.workspace.settings.get("mcpEnabled");
  }

  private get timeout(): number {
    return this.workspace.settings.get("mcpConnectSeconds") * 1000;
  }

  status(): McpStatus {
    const { server, path } = this.definition;
    const names = this.state.state === "connected" ? this.offer?.tools.map(({ name }) => name) : undefined;
    const state = this.isEnabled ? this.state : { state: "disabled" as const };
    return {
      name: this.name,
      description: targetOf(server),
      path,
      ...state,
      tools: names && toolNames(this.name, names),
    };
  }

  async known(): Promise<Offer | undefined> {
    return (this.offer ??= await this.cache.read());
  }

  tools(): Promise<Offer> {
    return (this.listing ??= this.use((client) => this.list(client)).catch((error: unknown) => {
      this.listing = undefined;
      if (this.state.state === "connected") this.become({ state: "failed", error: messageOf(error) });
      throw error;
    }));
  }

  /** Runs a request, and names the server in its errors. */
  async use<Result>(request: (client: Client) => Promise<Result>): Promise<Result> {
    try {
      if (!this.isEnabled) throw new Error("It is turned off.");
      return await request(await this.client());
    } catch (error) {
      if (codeOf(error) === NEEDS_LOGIN) {
        this.become({ state: "needs-login", error: messageOf(error) });
        throw error;
      }
      // An HTTP server that has restarted no longer knows our session.
      const status: unknown = error instanceof Error && Reflect.get(error, "code");
      if (this.link && (status === 400 || status === 404)) await this.close();
      const why = (status === CONNECTION_CLOSED && this.state.error) || messageOf(error);
      throw new SleepyError({ code: "mcp.failed", problem: `MCP server "${this.name}": ${why}`, cause: error });
    }
  }

  async close(): Promise<void> {
    const { link } = this;
    this.forget({ state: "idle" });
    link?.stop.abort(new Error("It was closed."));
    await (await link?.client.catch(() => undefined))?.close();
  }

  private async list(client: Client): Promise<Offer> {
    const { tools, resources } = client.getServerCapabilities() ?? {};
    const pages = tools ? await allPages((params) => client.listTools(params, { timeout: this.timeout })) : [];
    const offer = { tools: pages.flatMap((page) => page.tools), hasResources: Boolean(resources) };
    this.offer = offer;
    await this.cache.write(offer);
    this.become({ state: "connected" });
    return offer;
  }

  private client(): Promise<Client> {
    if (this.link) return this.link.client;
    const stop = new AbortController();
    const ended = (error: string, state: McpStatus["state"] = "failed"): void => {
      if (this.link?.stop === stop) this.forget({ state, error });
    };
    const client = import("./open.ts")
      .then(({ open }) =>
        open(this, { signal: stop.signal, timeout: this.timeout, ended, toolsChanged: () => this.listAgain() }),
      )
      .then(
        (opened) => {
          if (!stop.signal.aborted) this.become({ state: "connected" });
          return opened;
        },
        (error: unknown) => {
          ended(messageOf(error));
          throw error;
        },
      );
    this.link = { client, stop };
    this.become({ state: "connecting" });
    return client;
  }

  private listAgain(): void {
    this.listing = undefined;
    // A failure shows in the state, and at the next use.
    if (this.state.state === "connected") this.tools().catch(() => undefined);
  }

  private forget(state: Connection["state"]): void {
    this.link = this.listing = undefined;
    this.become(state);
  }

  private become(state: Connection["state"]): void {
    this.state = state;
    this.onChange();
  }
}
