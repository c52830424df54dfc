id: vscode-tasks
apiVersion: 1
description: The Inbox view in VS Code. An open window also runs the tasks that are due.
main: index.ts
hosts: [vscode]
scope: host
requires: [editor-ui]
uses: [editor-kit]
optional: [tasks]
contributes:
  editorStartup:
    - { name: tasks, description: Runs this folder's tasks when they are due. }
  editorViews:
    - { name: inbox, title: Inbox, type: tree, order: 10, size: 2, pollSeconds: 3 }
  editorActions:
    - { name: tasksView.show, title: Scheduled Tasks & Hooks, page: tasks/list, icon: checklist, view: inbox }
    - { name: tasksView.new, title: New Scheduled Task…, page: tasks/new, icon: add, view: inbox, replaces: tasks new }
    - { name: tasksView.newHook, title: New Hook…, page: tasks/hooks/new, replaces: hooks new }
    - { name: tasksView.enable, title: Enable Background Tasks, when: "false" }
    - { name: tasksView.disable, title: Disable Background Tasks, when: "false" }
    - { name: tasks.focus, title: Tasks, page: tasks, when: "false" }
