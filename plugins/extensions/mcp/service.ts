// On the start-up path, so the SDK and all the code that connects are imported on first use.
import { inject, injectable } from "#kernel/api";
import type { Dialogs } from "#kernel/contracts/commands";
import { HOST, type Host, WORKSPACE, type Workspace } from "#kernel/contracts/kernel";
import {
  type Mcp,
  MCP_SERVERS,
  type McpEditor,
  type McpEntry,
  type McpServer,
  type McpStatus,
  type WithheldEntry,
} from "#kernel/contracts/mcp";
import type { Run } from "#kernel/contracts/runs";
import { SECRETS } from "#kernel/contracts/secrets";
import type { SavedIn } from "#kernel/contracts/setting-sources";
import type { Undo } from "#kernel/contracts/tokens";
import type { ToolGroup } from "#kernel/contracts/tools";
import { Attached } from "./attached.ts";
import { prefixOf } from "./names.ts";
import type { Servers } from "./servers.ts";

@injectable()
export class McpService implements Mcp {
  private readonly attached = new Attached();
  readonly prefixOf = prefixOf;
  private loading?: Promise<Servers>;
  private editing?: Promise<McpEditor>;

  constructor(
    @inject(HOST) private readonly host: Host,
    @inject(WORKSPACE) private readonly workspace: Workspace,
  ) {}

  servers(): Promise<Servers> {
    return (this.loading ??= import("./servers.ts").then(
      ({ Servers }) => new Servers(this.host, this.workspace, this.attached),
    ));
  }

  async list(options?: { connect?: boolean }): ReturnType<Mcp["list"]> {
    return (await this.servers()).list(options?.connect);
  }

  async connect(name: string): Promise<McpStatus> {
    return (await this.servers()).connect(name);
  }

  editor(): Promise<McpEditor> {
    return (this.editing ??= import("./editor.ts").then(async ({ Editor }) => new Editor(await this.servers())));
  }

  async forgetRules(servers: string[], source: SavedIn, dialogs: Dialogs): Promise<string[]> {
    const { host, workspace } = this;
    return (await import("./rules.ts")).forgetRules(servers, source, { host, workspace, dialogs });
  }

  onChange(listener: () => void): Undo {
    return this.attached.changes.add(listener);
  }

  async withhold(entry: McpEntry): Promise<WithheldEntry> {
    return (await import("./withhold.ts")).withhold(entry);
  }

  async withoutTokens<Entry extends McpEntry>(entry: Entry): Promise<Entry> {
    return (await import("./hidden.ts")).withoutTokens(entry);
  }

  async storeInput(path: string, server: McpServer, id: string, value: string): Promise<void> {
    const { storeInput } = await import("./variables.ts");
    return storeInput(await this.workspace.get(SECRETS), { path, server }, id, value);
  }

  async forgetPlugin(id: string): Promise<void> {
    return (await import("./plugin-secrets.ts")).forgetPlugin(await this.workspace.get(SECRETS), id);
  }

  attach(threadId: string, servers: McpServer[]): Undo {
    return this.attached.add(threadId, servers);
  }

  async toolGroups(run: Run): Promise<ToolGroup[]> {
    if (!run.settings.get("mcpEnabled") || !(await this.hasServers(run))) return [];
    return (await import("./tool-groups.ts")).groupsOf(await (await this.servers()).of(run));
  }

  async dispose(): Promise<void> {
    await (await this.loading)?.dispose();
  }

  private async hasServers(run: Run): Promise<boolean> {
    if (this.attached.of(run).length || run.settings.get("mcpServers")) return true;
    return (await run.scope.contributions(MCP_SERVERS)).length > 0;
  }
}
