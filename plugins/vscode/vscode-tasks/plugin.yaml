id: vscode-tasks
apiVersion: 1
description: The view of scheduled tasks and hooks in VS Code, whose window also runs the tasks that fall due.
main: index.ts
hosts: [vscode]
scope: host
requires: [editor-ui]
uses: [editor-kit, tasks]
contributes:
  editorStartup:
    - { name: tasks, description: Runs this folder's tasks as they fall due. }
  editorViews:
    - { name: tasks, title: Scheduled Tasks & Hooks, type: tree, order: 10, visibility: collapsed, pollSeconds: 3 }
    - { name: taskRun, title: A task's run, type: text, place: editor, pollSeconds: 2 }
  editorActions:
    - { name: tasksView.show, title: Scheduled Tasks & Hooks }
    - { name: tasksView.new, title: New Scheduled Task…, icon: add, view: tasks, when: "false" }
    - { name: tasksView.enable, title: Enable Background Tasks, view: tasks, when: "false" }
    - { name: tasksView.disable, title: Disable Background Tasks, view: tasks, when: "false" }
