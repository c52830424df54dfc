id: vscode-notifications
apiVersion: 1
description: System notifications for the threads that run in VS Code.
main: index.ts
hosts: [vscode]
scope: host
requires: [editor-ui]
uses: [threads]
optional: [notifier]
readsSettings: [systemNotifications]
contributes:
  editorStartup:
    - { name: notifications, description: "Notifies you when a run that is not in view ends or needs you." }
