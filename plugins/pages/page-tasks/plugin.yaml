id: page-tasks
apiVersion: 1
description: The Tasks page.
main: index.ts
uses: [config-files, tasks]
readsSettings: [hooks]
contributes:
  pages:
    - { name: tasks, title: Tasks, icon: calendar, order: 30, pollSeconds: 3 }
