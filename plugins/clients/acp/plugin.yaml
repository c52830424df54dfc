id: acp
apiVersion: 1
description: Serves the Agent Client Protocol, for Zed, JetBrains, Neovim and other clients.
main: index.ts
scope: host
hosts: [cli]
requires: [locks]
provides: [acp-server]
uses: [agents, commands, models, sessions, threads]
optional: [code-index, live-reload, mcp, run-list, spending]
readsSettings: [attachmentMaxChars]
