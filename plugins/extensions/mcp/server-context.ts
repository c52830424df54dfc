import type { Host, Workspace } from "#kernel/contracts/kernel";
import type { ToolContext } from "#kernel/contracts/tools";
import type { Definition } from "./definitions.ts";

/** What the code that opens a connection needs to know about its server. */
export interface ServerContext {
  readonly name: string;
  readonly definition: Definition;
  readonly host: Host;
  readonly workspace: Workspace;
  /** The tool calls that are running. The server's questions are asked through the newest one. */
  readonly calls: ReadonlySet<ToolContext>;
}
