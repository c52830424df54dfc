id: vscode-smoke-test
apiVersion: 1
description: A command that tests the installed extension from end to end.
main: index.ts
hosts: [vscode]
scope: host
requires: [editor-ui, extension-context]
contributes:
  editorActions:
    - { name: smokeTest, title: Run Smoke Test }
