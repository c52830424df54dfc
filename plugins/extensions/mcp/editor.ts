import { isRecord, Queue, SleepyError } from "#kernel/api";
import type { KeyChanges } from "#kernel/contracts/config-files";
import { MCP_SERVERS, type McpDetails, type McpEditor, type McpEntry, type McpTool } from "#kernel/contracts/mcp";
import type { JsonSchema } from "#kernel/contracts/problems";
import type { SavedIn } from "#kernel/contracts/setting-sources";
import { holdsOnlyServers, ownFile, writtenEntry } from "./config-edits.ts";
import { type Definition, serverSchema, targetOf } from "./definitions.ts";
import { changed, saveEntry } from "./entry-changes.ts";
import { checkEntry } from "./entry-checks.ts";
import { findingSecrets, hide, revealed } from "./hidden.ts";
import { isAmong, isUsed } from "./listing.ts";
import { toolNames } from "./names.ts";
import { PRESETS } from "./presets.ts";
import { isRuleOf, serverRules } from "./rules.ts";
import type { Servers } from "./servers.ts";
import { descriptionOf } from "./tool-groups.ts";
import { inputIds } from "./variables.ts";

/** `oauth` and `inputs` may hold secrets too, and few servers need them. */
const FILE_ONLY = ["name", "oauth", "inputs", "literal"];

const shownKeys = (values: object): Record<string, unknown> =>
  Object.fromEntries(Object.entries(values).filter(([key]) => !FILE_ONLY.includes(key)));

export class Editor implements McpEditor {
  readonly schema: JsonSchema;
  readonly presets = Object.fromEntries([...PRESETS].map(([name, preset]) => [name, preset()]));
  /** Each change starts from the file that the one before it saved. */
  private readonly changes = new Queue();

  constructor(private readonly servers: Servers) {
    const { properties } = serverSchema(servers.workspace);
    this.schema = { type: "object", properties: shownKeys(isRecord(properties) ? properties : {}) };
  }

  async list(): ReturnType<McpEditor["list"]> {
    const { workspace } = this.servers;
    const { definitions, problems } = await this.servers.read(workspace);
    const replaced = await workspace.replaced(MCP_SERVERS);
    const sources = new Map((await workspace.contributions(MCP_SERVERS)).map(({ path, source }) => [path, source]));
    const ofSetting = workspace.settings.origin("mcpServers") === "workspace" ? "workspace" : "user";
    const rules = serverRules(workspace.settings.get("permissions"));
    const shown = await findingSecrets(workspace, (finds) =>
      definitions.map((definition) => ({ definition, entry: hide(shownKeys(definition.server), finds).entry })),
    );
    const items = shown.map(async ({ definition, entry }): Promise<McpDetails> => {
      const { server, path, plugin } = definition;
      const tools = await this.toolsOf(definition);
      return {
        ...this.servers.statusOf(definition),
        description: targetOf({ ...entry, name: server.name }),
        source: sources.get(path) ?? ofSetting,
        entry,
        isEditable: this.isEditable(definition),
        isRemovable: !plugin && holdsOnlyServers(path),
        hasInputs: inputIds(server).length > 0,
        plugin: plugin?.id,
        replaces: replaced.filter(({ name }) => name === server.name).map((each) => each.path),
        tools,
        rules: rules.filter((rule) => isRuleOf(rule, server.name)),
      };
    });
    const otherRules = rules.filter((rule) => !definitions.some(({ server }) => isRuleOf(rule, server.name)));
    return { items: await Promise.all(items), otherRules, problems };
  }

  shown(entry: McpEntry): Promise<McpEntry> {
    return findingSecrets(this.servers.workspace, (finds) => hide(shownKeys(entry), finds).entry);
  }

  add(typed: string, entry: KeyChanges, where: SavedIn): Promise<void> {
    return this.changes.run(async () => {
      const [name, path] = [typed.trim(), ownFile(where, this.servers)];
      const server = changed({ name }, shownKeys(entry));
      if (await writtenEntry(path, name))
        await checkEntry(server, this.servers, { name: `A server "${name}" already exists. Choose another name.` });
      await saveEntry(this.servers, { server: { name }, path }, server);
    });
  }

  change(name: string, changes: KeyChanges): Promise<void> {
    return this.edit(name, async (server) => {
      const { secrets } = await findingSecrets(this.servers.workspace, (finds) => hide(shownKeys(server), finds));
      return revealed(shownKeys(changes), secrets);
    });
  }

  switchTool(name: string, tool: string, on: boolean): Promise<void> {
    return this.edit(name, ({ includeTools, excludeTools = [] }) => {
      const others = excludeTools.filter((each) => each.toLowerCase() !== tool.toLowerCase());
      if (!on) return { excludeTools: [...others, tool] };
      const pattern = others.find((each) => isAmong(tool, [each]));
      if (pattern)
        throw new SleepyError({
          code: "usage.mcp-edit",
          problem: `${tool} is turned off by the pattern "${pattern}" in excludeTools.`,
          next: "Change that pattern in the server's configuration.",
        });
      const isLeftOut = includeTools && !isAmong(tool, includeTools);
      return { excludeTools: others, ...(isLeftOut && { includeTools: [...includeTools, tool] }) };
    });
  }

  private edit(name: string, changesTo: (server: McpEntry) => KeyChanges | Promise<KeyChanges>): Promise<void> {
    return this.changes.run(async () => {
      await this.servers.workspace.reload();
      const definition = await this.servers.definitionNamed(name);
      if (!this.isEditable(definition))
        throw new SleepyError({
          code: "usage.mcp-edit",
          problem: `"${name}" is defined in ${definition.path}, which is not one of SleepyCode's own mcp.json files.`,
          next: "Change the server in that file.",
        });
      await saveEntry(this.servers, definition, changed(definition.server, await changesTo(definition.server)));
    });
  }

  private isEditable({ path }: Definition): boolean {
    return path === ownFile("user", this.servers) || path === ownFile("workspace", this.servers);
  }

  private async toolsOf(definition: Definition): Promise<McpTool[] | undefined> {
    const { server } = definition;
    const { tools } = (await this.servers.connectionTo(definition).lastListed()) ?? {};
    const fullNames = toolNames(server.name, tools?.map(({ name }) => name) ?? []);
    return tools?.map((tool, index) => ({
      name: tool.name,
      fullName: fullNames[index] ?? tool.name,
      description: descriptionOf(tool) ?? "",
      enabled: isUsed(tool.name, server),
    }));
  }
}
