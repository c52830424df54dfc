id: cli
apiVersion: 1
description: The terminal, for one task, a subcommand or a conversation.
main: index.ts
scope: host
hosts: [cli]
provides: [terminal]
contributes:
  commands:
    - { name: exit, description: Leave SleepyCode., surfaces: [slash] }
