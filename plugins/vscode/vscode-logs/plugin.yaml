id: vscode-logs
apiVersion: 1
description: The Audit Log and Request Log views in VS Code.
main: index.ts
hosts: [vscode]
scope: host
requires: [editor-ui, editor-kit]
uses: [audit]
readsSettings: [requestLogs]
contributes:
  editorViews:
    - { name: audit, title: Audit Log, type: tree, order: 80, visibility: hidden, pollSeconds: 5 }
    - { name: requests, title: Request Log, type: tree, order: 81, visibility: hidden, pollSeconds: 5 }
  editorActions:
    - { name: auditView.show, title: Audit Log }
    - { name: auditView.filter, title: Filter…, icon: filter, view: audit, when: "false" }
    - { name: requestsView.show, title: Request Log }
