import type { Client } from "@modelcontextprotocol/sdk/client/index.js";
import { codeOf, messageOf, SleepyError } from "#kernel/api";
import type { Host, Workspace } from "#kernel/contracts/kernel";
import type { McpStatus } from "#kernel/contracts/mcp";
import type { ToolContext } from "#kernel/contracts/tools";
import { type Definition, targetOf } from "./definitions.ts";
import { toolNames } from "./names.ts";
import { NEEDS_LOGIN } from "./needs-login.ts";
import { type ServerTools, ToolCache } from "./tool-cache.ts";
import { allPages } from "./paging.ts";
import type { ServerContext } from "./server-context.ts";

const CONNECTION_CLOSED = -32_000;

/** One server. It connects when first used, and again at the next use after it has failed or gone. */
export class Connection implements ServerContext {
  readonly calls = new Set<ToolContext>();
  private readonly cache: ToolCache;
  private link?: { client: Promise<Client>; stop: AbortController };
  private listing?: Promise<ServerTools>;
  private listed?: ServerTools;
  private state: Pick<McpStatus, "state" | "error"> = { state: "idle" };

  constructor(
    readonly definition: Definition,
    readonly host: Host,
    readonly workspace: Workspace,
    private readonly onChange: () => void,
  ) {
    this.cache = new ToolCache(host.home, workspace.root, definition);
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
    const names = this.state.state === "connected" ? this.listed?.tools.map(({ name }) => name) : undefined;
    const state = this.isEnabled ? this.state : { state: "disabled" as const };
    return {
      name: this.name,
      description: targetOf(server),
      path,
      ...state,
      tools: names && toolNames(this.name, names),
    };
  }

  async known(): Promise<ServerTools | undefined> {
    return (this.listed ??= await this.cache.read());
  }

  tools(): Promise<ServerTools> {
    return (this.listing ??= this.use((client) => this.list(client)).catch((error: unknown) => {
      this.listing = undefined;
      if (this.state.state === "connected") this.setState({ state: "failed", error: messageOf(error) });
      throw error;
    }));
  }

  /** Runs a request, and adds the server's name to its errors. */
  async use<Result>(request: (client: Client) => Promise<Result>): Promise<Result> {
    try {
      if (!this.isEnabled) throw new Error("The server is disabled.");
      return await request(await this.client());
    } catch (error) {
      if (codeOf(error) === NEEDS_LOGIN) {
        this.setState({ state: "needs-login", error: messageOf(error) });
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
    link?.stop.abort(new Error("The connection was closed."));
    await (await link?.client.catch(() => undefined))?.close();
  }

  private async list(client: Client): Promise<ServerTools> {
    const { tools, resources } = client.getServerCapabilities() ?? {};
    const pages = tools ? await allPages((params) => client.listTools(params, { timeout: this.timeout })) : [];
    const listed = { tools: pages.flatMap((page) => page.tools), hasResources: Boolean(resources) };
    this.listed = listed;
    await this.cache.write(listed);
    this.setState({ state: "connected" });
    return listed;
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
          if (!stop.signal.aborted) this.setState({ state: "connected" });
          return opened;
        },
        (error: unknown) => {
          ended(messageOf(error));
          throw error;
        },
      );
    this.link = { client, stop };
    this.setState({ state: "connecting" });
    return client;
  }

  private listAgain(): void {
    this.listing = undefined;
    // A failure shows in the state, and at the next use.
    if (this.state.state === "connected") this.tools().catch(() => undefined);
  }

  private forget(state: Connection["state"]): void {
    this.link = this.listing = undefined;
    this.setState(state);
  }

  private setState(state: Connection["state"]): void {
    this.state = state;
    this.onChange();
  }
}
