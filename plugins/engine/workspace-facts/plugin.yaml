id: workspace-facts
apiVersion: 1
description: Sends the branch, the uncommitted files, the layout and the project's commands with a thread's first message.
main: index.ts
uses: [paths]
optional: [git, profiles]
contributes:
  runHooks:
    - { name: workspace-facts, order: 50 }
