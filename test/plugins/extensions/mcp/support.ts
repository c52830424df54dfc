import { join } from "node:path";
import { REPO } from "../../../support/project.ts";

export const reference = (name) => join(REPO, `node_modules/@modelcontextprotocol/server-${name}/dist/index.js`);
export const ODD = { command: process.execPath, args: [join(REPO, "test/plugins/extensions/mcp/server.mjs")] };
export const withServers = (mcpServers, more = {}) => ({ home: { "mcp.json": { mcpServers }, ...more } });
export const listed = async (project, options?) =>
  JSON.parse((await project.run(["mcp", "list", "--json"], options)).stdout);
