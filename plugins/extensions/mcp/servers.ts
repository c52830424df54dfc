import { didYouMean, fold, messageOf, SleepyError } from "#kernel/api";
import type { Host, Scope, Workspace } from "#kernel/contracts/kernel";
import type { Mcp, McpServer, McpStatus } from "#kernel/contracts/mcp";
import type { Run } from "#kernel/contracts/runs";
import type { Undo } from "#kernel/contracts/tokens";
import type { Attached } from "./attached.ts";
import { Connection } from "./connection.ts";
import { type Definition, definitionsOf } from "./definitions.ts";

/** Which tools are used does not change the connection, so that switching one does not restart its server. */
function withoutToolLists({ server, ...place }: Definition): Definition {
  return { server: { ...server, includeTools: undefined, excludeTools: undefined }, ...place };
}

/** One connection for each definition, shared by the workspace's runs and closed when the definition goes. */
export class Servers {
  private readonly connections = new Map<string, Connection>();
  private readonly undos: Undo[];

  constructor(
    readonly host: Host,
    readonly workspace: Workspace,
    private readonly attached: Attached,
  ) {
    // A folder that is closing can no longer be read, and its connections close with it.
    const prune = (): void => void this.closeUnlisted().catch(messageOf);
    this.undos = [workspace.onReload(prune), attached.removals.add(prune)];
  }

  async of(run: Run): Promise<{ server: McpServer; connection: Connection }[]> {
    const given = this.attached.of(run).map((server) => ({ server, path: "" }));
    const all = [...(await this.read(run.scope)).definitions, ...given].filter(
      ({ server }) => server.enabled !== false,
    );
    const last = new Map(all.map((each) => [each.server.name, each]));
    return [...last.values()].map((each) => ({ server: each.server, connection: this.connectionTo(each) }));
  }

  async named(name: string): Promise<Connection> {
    return this.connectionTo(await this.definitionNamed(name));
  }

  async definitionNamed(name: string): Promise<Definition> {
    const { definitions } = await this.read(this.workspace);
    const found =
      definitions.find(({ server }) => server.name === name) ??
      definitions.find(({ server }) => fold(server.name) === fold(name)) ??
      definitions.find(({ server, plugin }) => plugin && `${plugin.id}:${server.name}` === name);
    if (found) return found;
    const names = definitions.map(({ server }) => server.name);
    throw new SleepyError({
      code: "usage.unknown-mcp-server",
      problem: `There is no MCP server "${name}".${didYouMean(name, names)}`,
      next: "The list of servers also shows files that were not loaded.",
      actions: [{ label: "List the servers", command: ["mcp", "list"] }],
    });
  }

  async list(connect = false): ReturnType<Mcp["list"]> {
    const { definitions, problems } = await this.read(this.workspace);
    if (connect) await Promise.allSettled(definitions.map((each) => this.connectionTo(each).tools()));
    return { items: definitions.map((each) => this.statusOf(each)), problems };
  }

  async connect(name: string): Promise<McpStatus> {
    const definition = await this.definitionNamed(name);
    await Promise.allSettled([this.connectionTo(definition).tools()]);
    return this.statusOf(definition);
  }

  statusOf(definition: Definition): McpStatus {
    return this.connectionTo(definition).status(definition.server);
  }

  async dispose(): Promise<void> {
    for (const undo of this.undos) undo();
    await Promise.all([...this.connections.values()].map((each) => each.close()));
  }

  read(scope: Scope): ReturnType<typeof definitionsOf> {
    return definitionsOf(scope, this.host, this.workspace);
  }

  connectionTo(given: Definition): Connection {
    const definition = withoutToolLists(given);
    const key = JSON.stringify(definition);
    const connection =
      this.connections.get(key) ??
      new Connection(definition, this.host, this.workspace, () => this.attached.changes.tell());
    this.connections.set(key, connection);
    return connection;
  }

  private async closeUnlisted(): Promise<void> {
    const { definitions } = await this.read(this.workspace);
    const listed = [...definitions, ...this.attached.all().map((server) => ({ server, path: "" }))];
    const keys = listed.map((each) => JSON.stringify(withoutToolLists(each)));
    const kept = new Set(this.workspace.settings.get("mcpEnabled") ? keys : []);
    // They stay in the map: a run that began earlier may open one again, and it must close with us.
    await Promise.all([...this.connections].flatMap(([key, each]) => (kept.has(key) ? [] : [each.close()])));
    this.attached.changes.tell();
  }
}
