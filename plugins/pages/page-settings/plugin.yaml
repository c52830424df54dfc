id: page-settings
apiVersion: 1
description: The Settings page.
main: index.ts
uses: [mcp, provider-states]
optional: [live-reload, permission-rules, plugin-installer, profiles, restrictions, sandbox, secrets]
readsSettings: [approvalMode, mcpEnabled, permissions]
contributes:
  pages:
    - { name: settings, title: Settings, icon: gear, order: 80 }
