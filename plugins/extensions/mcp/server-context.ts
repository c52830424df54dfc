import type { Host, Workspace } from "#kernel/contracts/kernel";
import type { Definition } from "./definitions.ts";

/** What the code that opens a connection needs to know about its server. */
export interface ServerContext {
  readonly name: string;
  readonly definition: Definition;
  readonly host: Host;
  readonly workspace: Workspace;
  /** The secrets that the server was given, which its errors may repeat. */
  readonly secrets: Set<string>;
  /** A tool's input schema, as the server last listed it. */
  schemaOf(tool: string): unknown;
}
