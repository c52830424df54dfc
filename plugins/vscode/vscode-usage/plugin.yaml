id: vscode-usage
apiVersion: 1
description: The Usage & Billing tab in VS Code.
main: index.ts
hosts: [vscode]
scope: host
requires: [editor-ui, editor-kit]
optional: [sleepyai-account]
readsSettings: [dailyBudget]
contributes:
  editorViews:
    - { name: usage, title: Usage & Billing, type: webview, place: editor }
  editorActions:
    - name: usage
      title: Usage & Billing
      slash: usage
      menus: [{ menu: view/title, when: view == sleepycode.chat, group: more@3 }]
