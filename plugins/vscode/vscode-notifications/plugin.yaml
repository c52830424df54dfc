id: vscode-notifications
apiVersion: 1
description: Native notifications of the threads that run in VS Code.
main: index.ts
hosts: [vscode]
scope: host
requires: [editor-ui]
uses: [threads]
optional: [notifier]
readsSettings: [systemNotifications]
contributes:
  editorStartup:
    - { name: notifications, description: "Tells of a run that ends or waits while you look elsewhere." }
