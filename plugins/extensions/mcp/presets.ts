import type { McpEntry } from "#kernel/contracts/mcp";

export const PRESETS = new Map<string, (argument?: string) => McpEntry>([
  [
    "github",
    () => ({ url: "https://api.githubcopilot.com/mcp/", headers: { Authorization: "Bearer ${input:GITHUB_TOKEN}" } }),
  ],
  [
    "filesystem",
    (folder = "${workspaceFolder}") => ({
      command: "npx",
      args: ["-y", "@modelcontextprotocol/server-filesystem", folder],
    }),
  ],
  [
    "postgres",
    (address = "${input:DATABASE_URI}") => ({
      command: "uvx",
      args: ["postgres-mcp", "--access-mode=restricted"],
      env: { DATABASE_URI: address },
    }),
  ],
  ["sqlite", (file = "") => ({ command: "uvx", args: ["mcp-server-sqlite", "--db-path", file] })],
]);
