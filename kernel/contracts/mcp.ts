import type { Dialogs } from "./commands.ts";
import type { KeyChanges } from "./config-files.ts";
import type { McpServer } from "./generated/mcp-server.ts";
import type { Source } from "./kernel.ts";
import type { JsonSchema, Problem } from "./problems.ts";
import type { SavedIn } from "./setting-sources.ts";
import type { Point, Token, Undo } from "./tokens.ts";

export type { McpServer };

/** A server as it is written in a file, under its name. */
export type McpEntry = Omit<McpServer, "name">;

export interface WithheldEntry {
  /** With `${input:ID}` in place of each secret. */
  entry: McpEntry;
  /** By their ids. */
  secrets: Map<string, string>;
}

export interface McpStatus {
  name: string;
  /** Its command or address, as written. */
  description: string;
  /** The file that defines it. */
  path: string;
  /** A server is `idle` until it is first needed. */
  state: "idle" | "connecting" | "connected" | "needs-login" | "failed" | "disabled";
  error?: string;
  /** Their names as the model sees them, once connected. */
  tools?: string[];
}

export interface McpTool {
  /** The server's own name for it. */
  name: string;
  /** As the model and the permission rules call it. */
  fullName: string;
  description: string;
  /** False if `includeTools` or `excludeTools` keeps it from the model. */
  enabled: boolean;
}

/** A server as it may be shown. A secret that is written in its file is replaced by `${hidden:ID}`. */
export interface McpDetails extends Omit<McpStatus, "tools"> {
  source: Source;
  /** Only the keys in `McpEditor.schema`. */
  entry: McpEntry;
  /** Whether its file is one of SleepyCode's own mcp.json files. */
  isEditable: boolean;
  isRemovable: boolean;
  /** Its entry has values that `mcp login` asks for. */
  hasInputs: boolean;
  /** The plugin that it is part of. */
  plugin?: string;
  /** The files in which a server with the same name has a lower priority. */
  replaces: string[];
  /** As the server last listed them, even before a restart. Absent if it never has. */
  tools?: McpTool[];
  /** The entries of the `permissions` setting that start with this server's prefix. */
  rules: string[];
}

/**
 * Shows and changes servers for a form. It never returns a secret. A mistake fails with `usage.invalid-values`, whose
 * `details.fields` has a message for each key. New values that look like secrets go to the credential store.
 */
export interface McpEditor {
  /** The keys of an entry that can be shown and changed. */
  readonly schema: JsonSchema;
  readonly presets: Record<string, McpEntry>;
  /** Starts no server. `otherRules` are the permission rules for servers that this workspace does not have. */
  list(): Promise<{ items: McpDetails[]; otherRules: string[]; problems: Problem[] }>;
  /** Any entry, as `list` would give it. */
  shown(entry: McpEntry): Promise<McpEntry>;
  add(name: string, entry: KeyChanges, where: SavedIn): Promise<void>;
  /** Changes only these keys, and keeps comments and all other text. `${hidden:ID}` keeps the secret that it stands for. */
  change(name: string, changes: KeyChanges): Promise<void>;
  switchTool(server: string, tool: string, on: boolean): Promise<void>;
}

/** The commands `mcp list|add|remove|login` are built on this. */
export interface Mcp {
  /** With `connect`, it first tries each server, in parallel. */
  list(options?: { connect?: boolean }): Promise<{ items: McpStatus[]; problems: Problem[] }>;
  /** Starts or reaches only this server. A failure is in the state. */
  connect(name: string): Promise<McpStatus>;
  editor(): Promise<McpEditor>;
  /** What the names of a server's tools start with, as the model sees them. */
  prefixOf(server: string): string;
  onChange(listener: () => void): Undo;
  /** Takes out what looks like a secret, for `storeInput`. */
  withhold(entry: McpEntry): Promise<WithheldEntry>;
  /** For a review of someone else's entry. It hides only what is plainly a token, so that it never hides a command. */
  withoutTokens?<Entry extends McpEntry>(entry: Entry): Promise<Entry>;
  /** Stores the value of `${input:ID}` in this server of the file at `path`. */
  storeInput(path: string, server: McpServer, id: string, value: string): Promise<void>;
  /** Deletes the inputs and sign-ins that a plugin's servers have saved. The plugin may be disabled, or already removed. */
  forgetPlugin(id: string): Promise<void>;
  /**
   * Removes the permission rules of servers that were removed from `source`, except those that another server still needs.
   * A deny or ask rule goes only if the user agrees. Returns sentences that say what happened to the rules.
   */
  forgetRules?(servers: string[], source: SavedIn, dialogs: Dialogs): Promise<string[]>;
  /** Gives one thread and its subagents extra servers, such as an editor's. Their values are used as they are. */
  attach(threadId: string, servers: McpServer[]): Undo;
}

export const MCP: Token<Mcp> = "mcp";
export const MCP_SERVERS: Point<McpServer> = "mcpServers";
