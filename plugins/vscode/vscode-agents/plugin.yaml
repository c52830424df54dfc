id: vscode-agents
apiVersion: 1
description: The commands that open the Agents page.
hosts: [vscode]
scope: host
contributes:
  editorActions:
    - { name: agentsView.show, title: Custom Agents, page: agents }
    - { name: agentsView.new, title: New Agent…, page: agents/new, replaces: agents new }
    - { name: agents.focus, title: Agents, page: agents, when: "false" }
