id: page-settings
apiVersion: 1
description: The Settings page.
main: index.ts
uses: [provider-states]
optional: [live-reload, mcp, permission-rules, profiles, restrictions, sandbox, secrets]
readsSettings: [approvalMode, permissions]
contributes:
  pages:
    - { name: settings, title: Settings, icon: gear, order: 80 }
