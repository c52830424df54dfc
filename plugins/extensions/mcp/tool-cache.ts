import { readFile } from "node:fs/promises";
import { join } from "node:path";
import { contentHash, saveFile } from "#kernel/api";
import type { Definition } from "./definitions.ts";
import type { Fields } from "./fields.ts";

const VERSION = 1;

/** As the server lists it. Only its name has been checked. */
export type ServerTool = Fields & { name: string };

export interface ServerTools {
  tools: ServerTool[];
  hasResources: boolean;
}

/** What a server offered last time, so that a request never waits for it to start. */
export class ToolCache {
  private readonly path: string;

  constructor(home: string, root: string, definition: Definition) {
    // A server that is disabled still has the same tools.
    const key = JSON.stringify({ ...definition, server: { ...definition.server, enabled: undefined } });
    this.path = join(home, "cache", "mcp", `${contentHash(root, key).slice(0, 24)}.json`);
  }

  async read(): Promise<ServerTools | undefined> {
    const stored = await readFile(this.path, "utf8")
      .then((text) => JSON.parse(text) as ServerTools & { version?: number })
      .catch(() => undefined);
    return stored?.version === VERSION ? { tools: stored.tools, hasResources: stored.hasResources } : undefined;
  }

  async write(listed: ServerTools): Promise<void> {
    await saveFile(this.path, JSON.stringify({ version: VERSION, ...listed })).catch(() => undefined);
  }
}
