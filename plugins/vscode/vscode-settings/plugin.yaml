id: vscode-settings
apiVersion: 1
description: The Settings view in VS Code.
main: index.ts
hosts: [vscode]
scope: host
requires: [editor-ui, editor-kit, extension-context]
uses: [models]
optional: [mcp, profiles]
readsSettings: [approvalMode, model, permissions]
contributes:
  editorViews:
    - { name: settings, title: Settings, type: tree, order: 90, visibility: collapsed }
    - { name: settingText, title: A long setting, type: text, place: editor }
  editorActions:
    - { name: configureTools, title: Configure Tools, view: settings }
    - name: openSettings
      title: Open Settings
      icon: gear
      slash: settings
      menus: [{ menu: view/title, when: view == sleepycode.chat, group: settings@1 }]
    - { name: settingsView.all, title: Open All Settings, icon: settings, view: settings }
    - { name: settingsView.file, title: Edit the Settings File, icon: go-to-file, view: settings }
