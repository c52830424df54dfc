id: page-tasks
apiVersion: 1
description: The Tasks page.
main: index.ts
uses: [config-files, tasks]
contributes:
  pages:
    - { name: tasks, title: Tasks, icon: calendar, order: 30, pollSeconds: 3 }
