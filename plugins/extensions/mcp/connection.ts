import { isDeepStrictEqual } from "node:util";
import { codeOf, messageOf, SleepyError } from "#kernel/api";
import type { Host, Workspace } from "#kernel/contracts/kernel";
import type { McpServer, McpStatus } from "#kernel/contracts/mcp";
import { type Definition, targetOf } from "./definitions.ts";
import type { Fields } from "./fields.ts";
import { withoutValues } from "./hidden.ts";
import { isUsed, listTools } from "./listing.ts";
import { toolNames } from "./names.ts";
import { NEEDS_LOGIN } from "./needs-login.ts";
import { allPages } from "./paging.ts";
import type { CallOptions, Peer } from "./peer.ts";
import type { ServerContext } from "./server-context.ts";
import { SessionLost } from "./session-lost.ts";
import { type ServerTools, ToolCache } from "./tool-cache.ts";

const CONNECTION_CLOSED = -32_000;
const MISSING_CAPABILITY = -32_021;
const MAX_CONNECT_SECONDS = 600;

interface Link {
  peer: Promise<Peer>;
  stop: AbortController;
}

/** One server. It connects when first used, and again at the next use after it has failed or gone. */
export class Connection implements ServerContext {
  readonly secrets = new Set<string>();
  private readonly cache: ToolCache;
  private link?: Link;
  private listing?: Promise<ServerTools>;
  private listed?: ServerTools;
  private freshUntil = Infinity;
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
    const own = Math.min(this.definition.server.connectSeconds ?? 0, MAX_CONNECT_SECONDS);
    return Math.max(own, this.workspace.settings.get("mcpConnectSeconds")) * 1000;
  }

  /** `server` says which of the tools are used. */
  status(server: McpServer): McpStatus {
    const { path } = this.definition;
    const names = this.state.state === "connected" ? this.listed?.tools.map(({ name }) => name) : undefined;
    const state = this.isEnabled ? this.state : { state: "disabled" as const };
    return {
      name: this.name,
      description: targetOf(server),
      path,
      ...state,
      tools: names && toolNames(this.name, names).filter((_, index) => isUsed(names[index] ?? "", server)),
    };
  }

  schemaOf(tool: string): unknown {
    return this.listed?.tools.find(({ name }) => name === tool)?.inputSchema;
  }

  /** It never starts the server. The result is the same object until the tools change. */
  async known(): Promise<ServerTools | undefined> {
    // A failure shows in the state, and at the next use.
    if (this.state.state === "connected") await this.tools().catch(() => undefined);
    return this.lastListed();
  }

  /** As `known`, and it sends the server nothing. */
  async lastListed(): Promise<ServerTools | undefined> {
    const cached = this.listed ?? (await this.cache.read());
    return (this.listed ??= cached);
  }

  tools(): Promise<ServerTools> {
    if (Date.now() > this.freshUntil) [this.listing, this.freshUntil] = [undefined, Infinity];
    return (this.listing ??= this.use((peer) => this.list(peer)).catch((error: unknown) => {
      this.listing = undefined;
      if (this.state.state === "connected") this.setState({ state: "failed", error: messageOf(error) });
      throw error;
    }));
  }

  call(method: string, params: Fields, options: CallOptions): Promise<Fields> {
    return this.use((peer) => peer.call(method, params, options));
  }

  pages(method: string, signal: AbortSignal | undefined): Promise<Fields[]> {
    return this.use((peer) => allPages((params) => peer.call(method, params, { signal, timeout: this.timeout })));
  }

  /** Adds the server's name to the errors of `work`. It starts again if the session was lost, so it may make only one change. */
  async use<Result>(work: (peer: Peer) => Promise<Result>): Promise<Result> {
    try {
      if (!this.isEnabled) throw new Error("The server is disabled.");
      return await this.inSession(work).catch((error: unknown) => {
        if (error instanceof SessionLost) return this.inSession(work);
        throw error;
      });
    } catch (error) {
      if (codeOf(error) === NEEDS_LOGIN) {
        this.setState({ state: "needs-login", error: messageOf(error) });
        throw error;
      }
      throw new SleepyError({
        code: "mcp.failed",
        problem: `MCP server "${this.name}": ${withoutValues(this.why(error), this.secrets)}`,
        cause: error,
      });
    }
  }

  async close(): Promise<void> {
    const { link } = this;
    this.forget({ state: "idle" });
    link?.stop.abort(new Error("The connection was closed."));
    await (await link?.peer.catch(() => undefined))?.close();
  }

  private why(error: unknown): string {
    const code: unknown = error instanceof Error && Reflect.get(error, "code");
    if (code === MISSING_CAPABILITY && messageOf(error).includes("roots"))
      return 'The server needs a folder to work in. To give it the workspace folder, set "roots": true in its entry.';
    return (code === CONNECTION_CLOSED && !this.link && this.state.error) || reasonOf(error);
  }

  private async inSession<Result>(work: (peer: Peer) => Promise<Result>): Promise<Result> {
    const link = (this.link ??= this.connect());
    const peer = await link.peer;
    try {
      return await work(peer);
    } catch (error) {
      if (error instanceof SessionLost) {
        if (this.link === link) this.forget({ state: "idle" });
        // Closing it now would fail the other calls, before they learn that they too can be sent again.
        peer.retire();
      }
      throw error;
    }
  }

  private async list(peer: Peer): Promise<ServerTools> {
    const { listed, freshMs } = await listTools(peer, this.timeout);
    this.freshUntil = Date.now() + freshMs;
    if (!this.listed || !isDeepStrictEqual(listed, this.listed)) await this.cache.write((this.listed = listed));
    this.setState({ state: "connected" });
    return this.listed;
  }

  private connect(): Link {
    const stop = new AbortController();
    const ended = (error: string): void => {
      if (this.link?.stop === stop) this.forget({ state: "failed", error });
    };
    // The list is read when it is next needed, so a server that announces a change at each reading causes no loop.
    const toolsChanged = (): void => void (this.listing = undefined);
    const opening = { version: this.host.version, signal: stop.signal, timeout: this.timeout, ended, toolsChanged };
    const peer = import("./open.ts")
      .then(({ open }) => open(this, opening))
      .then(
        (opened) => {
          if (!stop.signal.aborted) this.setState({ state: "connected" });
          return opened;
        },
        (error: unknown) => {
          ended(reasonOf(error));
          throw error;
        },
      );
    this.setState({ state: "connecting" });
    return { peer, stop };
  }

  private forget(state: Connection["state"]): void {
    this.link = this.listing = undefined;
    this.setState(state);
  }

  private setState(state: Connection["state"]): void {
    this.state = state.error ? { ...state, error: withoutValues(state.error, this.secrets) } : state;
    this.onChange();
  }
}

/** The SDK's validator has a page of JSON for its message. */
function reasonOf(error: unknown): string {
  const isInvalid = error instanceof Error && error.name.endsWith("ZodError");
  return isInvalid ? "The server sent a reply that is not a valid MCP message." : messageOf(error);
}
