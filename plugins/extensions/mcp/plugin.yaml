id: mcp
apiVersion: 1
description: Uses the tools, resources and prompts of Model Context Protocol servers.
main: index.ts
provides: [mcp]
uses: [http, locks, secrets, shell]
optional: [file-views, hook-events, redaction]
readsSettings: [permissions, toolTimeoutSeconds]
points:
  mcpServers:
    description: A Model Context Protocol server
    schema: ../../../schemas/mcp-server.schema.json
    runs: [command]
settings:
  mcpEnabled:
    description: Use MCP servers.
    type: boolean
    default: true
    x-stricter: false
  mcpConfigFile:
    description: An extra file of MCP servers, relative to the workspace root.
    type: string
  mcpServers:
    description: MCP servers by name, as in mcp.json. A JSON string also works.
    type: [object, string]
  mcpConnectSeconds:
    description: How long an MCP server may take to start and list its tools.
    type: number
    exclusiveMinimum: 0
    maximum: 600
    default: 30
contributes:
  fileKinds:
    - name: mcp-json
      point: mcpServers
      patterns: [./.vscode/mcp.json, ./.mcp.json, mcp.json]
      setting: mcpConfigFile
      runnable: true
  toolSources:
    - { name: mcp, prefix: mcp__, icon: plug }
  attachmentKinds:
    - { name: mcp, description: "An MCP server's resource, as server:uri", icon: mcp, takesValue: true, order: 5 }
  healthChecks:
    - { name: mcp }
  commands:
    - name: mcp list
      title: List MCP Servers
      description: Connect to each MCP server, or to one, and show its state.
      surfaces: [cli, slash, palette]
      arguments: [{ name: name }]
      examples: [sleepycode mcp list --json]
    - name: mcp add
      title: Add an MCP Server
      description: Add a server by its command or address, or one of github, filesystem, postgres and sqlite.
      surfaces: [cli, slash, palette]
      arguments: [{ name: name }, { name: command, rest: true }]
      options:
        - { name: url, placeholder: URL, description: The server's address. }
        - {
            name: env,
            placeholder: NAME=VALUE,
            multiple: true,
            description: "An environment variable. Without a value, SleepyCode asks for it and stores it as a secret.",
          }
        - {
            name: header,
            placeholder: NAME=VALUE,
            multiple: true,
            description: "An HTTP header. Without a value, SleepyCode asks for it and stores it as a secret.",
          }
        - { name: user, description: Add the server for every folder. }
      examples:
        - sleepycode mcp add github
        - sleepycode mcp add docs --url https://example.com/mcp
        - sleepycode mcp add notes --env NOTES_TOKEN -- npx -y notes-server
    - name: mcp remove
      description: Remove a server, with its stored secrets.
      arguments: [{ name: name, required: true }]
      examples: [sleepycode mcp remove github]
    - name: mcp login
      description: Sign in to a server, or enter the values that it needs.
      arguments: [{ name: name, required: true }]
      examples: [sleepycode mcp login docs]
    - name: mcp prompt
      description: Send one of a server's prompts, or list them.
      surfaces: [slash]
      arguments: [{ name: server, required: true }, { name: prompt }, { name: name=value, rest: true }]
      examples: [/mcp prompt github triage issue=12]
