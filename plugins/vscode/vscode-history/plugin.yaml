id: vscode-history
apiVersion: 1
description: The Undo History view in VS Code.
main: index.ts
hosts: [vscode]
scope: host
requires: [editor-ui, editor-kit, editor-review]
uses: [changes]
contributes:
  editorViews:
    - { name: history, title: Undo History, type: tree, order: 20, visibility: collapsed, pollSeconds: 2 }
  editorActions:
    # Replaces the engine's command in the palette. /rewind stays a picker.
    - { name: rewind, title: Undo History }
