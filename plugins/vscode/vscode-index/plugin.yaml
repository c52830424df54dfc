id: vscode-index
apiVersion: 1
description: The Repository Index view and its search in VS Code.
main: index.ts
hosts: [vscode]
scope: host
requires: [editor-ui, editor-kit]
uses: [code-index]
contributes:
  editorViews:
    - { name: index, title: Repository Index, type: tree, order: 60, visibility: hidden, pollSeconds: 2 }
  editorActions:
    - { name: indexView.show, title: Repository Index & Search }
    - { name: indexView.search, title: Search the Index…, icon: search, view: index }
    - { name: indexView.rebuild, title: Rebuild, icon: refresh, view: index, when: "false" }
