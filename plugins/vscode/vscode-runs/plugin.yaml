id: vscode-runs
apiVersion: 1
description: The Runs view in VS Code.
main: index.ts
hosts: [vscode]
scope: host
requires: [editor-ui, editor-kit, run-list]
contributes:
  editorViews:
    - { name: runs, title: Runs, type: tree, order: -15, size: 3 }
