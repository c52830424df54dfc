id: vscode-tasks
apiVersion: 1
description: The Scheduled Tasks & Hooks view in VS Code. An open window also runs the tasks that are due.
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
    - { name: tasks, title: Scheduled Tasks & Hooks, type: tree, order: 10, visibility: collapsed, pollSeconds: 3 }
    - { name: taskRun, title: A task's run, type: text, place: editor, pollSeconds: 2 }
  editorActions:
    - { name: tasksView.show, title: Scheduled Tasks & Hooks }
    - { name: tasksView.new, title: New Scheduled Task…, icon: add, view: tasks, when: "false" }
    - { name: tasksView.enable, title: Enable Background Tasks, view: tasks, when: "false" }
    - { name: tasksView.disable, title: Disable Background Tasks, view: tasks, when: "false" }
