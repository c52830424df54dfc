id: vscode-folders
apiVersion: 1
description: Chooses the folder that the agent works in, when a window has several folders or none.
main: index.ts
hosts: [vscode]
scope: host
requires: [editor-ui]
contributes:
  editorStartup:
    - { name: working-folder, description: "Shows the folder in the status bar, unless it is the window's only one." }
  editorActions:
    - name: selectWorkspace
      title: Select Workspace
      when: workspaceFolderCount > 1
      menus: [{ menu: view/title, when: view == sleepycode.chat && workspaceFolderCount > 1, group: more@2 }]
    - name: setWorkingDirectory
      title: Set Working Directory
      when: workspaceFolderCount == 0
      menus: [{ menu: view/title, when: view == sleepycode.chat && workspaceFolderCount == 0, group: more@2 }]
    - { name: reload, title: Reload Settings and Plugins }
