id: vscode-usage
apiVersion: 1
description: The command that opens Usage & Billing.
hosts: [vscode]
scope: host
contributes:
  editorActions:
    - name: usage
      title: Usage & Billing
      page: usage
      slash: usage
      menus: [{ menu: view/title, when: view == sleepycode.chat, group: more@3 }]
