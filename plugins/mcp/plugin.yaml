id: mcp
apiVersion: 1
description: Uses the tools, resources and prompts of Model Context Protocol servers
points:
  mcpServers:
    description: A Model Context Protocol server
    schema: ../../schemas/mcp-server.schema.json
