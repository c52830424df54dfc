id: page-usage
apiVersion: 1
description: The Usage & Billing page.
main: index.ts
optional: [live-reload, secrets, sleepyai-account, spending]
readsSettings: [dailyBudget]
contributes:
  pages:
    - { name: usage, title: Usage & Billing, icon: graph, order: 90 }
