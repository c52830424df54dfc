id: vscode-permissions
apiVersion: 1
description: The command that opens the permissions.
hosts: [vscode]
scope: host
contributes:
  editorActions:
    - name: openPermissions
      title: Permissions
      page: settings/permissions
      slash: permissions
      menus: [{ menu: view/title, when: view == sleepycode.chat, group: more@2 }]
