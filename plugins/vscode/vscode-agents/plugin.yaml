id: vscode-agents
apiVersion: 1
description: The Agents view in VS Code.
main: index.ts
hosts: [vscode]
scope: host
requires: [editor-ui, editor-kit]
uses: [agents]
contributes:
  editorViews:
    - { name: agents, title: Agents, type: tree, order: 40, visibility: collapsed }
  editorActions:
    - { name: agentsView.show, title: Custom Agents }
    - { name: agentsView.new, title: New Agent…, icon: add, view: agents, when: "false" }
