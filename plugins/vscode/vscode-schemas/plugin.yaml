id: vscode-schemas
apiVersion: 1
description: Completion, help and problems in SleepyCode's own files, as they are edited in VS Code.
main: index.ts
hosts: [vscode]
scope: host
requires: [editor-ui]
optional: [agents, tasks]
contributes:
  editorStartup:
    - { name: schemas, description: Waits until the user opens one of SleepyCode's files. }
