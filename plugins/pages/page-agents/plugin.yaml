id: page-agents
apiVersion: 1
description: The Agents page.
main: index.ts
uses: [agents, config-files, models]
optional: [restrictions]
readsSettings: [customAgents]
contributes:
  pages:
    - { name: agents, title: Agents, icon: hubot, order: 20 }
