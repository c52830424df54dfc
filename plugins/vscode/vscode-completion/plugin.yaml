id: vscode-completion
apiVersion: 1
description: Shows a model's completions as ghost text.
main: index.ts
hosts: [vscode]
scope: host
requires: [editor-ui]
uses: [code-assist]
readsSettings: [autocompleteContextLines, autocompleteEnabled]
contributes:
  editorStartup:
    - { name: completion, description: Offers ghost text while autocompleteEnabled is on. }
  editorActions:
    - { name: toggleCompletions, title: Toggle Inline Completions }
