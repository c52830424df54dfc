id: vscode-services
apiVersion: 1
description: Gives the engine VS Code's open documents and its SecretStorage.
main: index.ts
hosts: [vscode]
scope: host
requires: [extension-context]
provides: [editor-buffers, agent-saves, host-secrets]
