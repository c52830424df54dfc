id: vscode-settings
apiVersion: 1
description: The commands that open the settings.
main: index.ts
hosts: [vscode]
scope: host
requires: [editor-kit]
contributes:
  editorActions:
    - { name: configureTools, title: Configure Tools, page: settings/tools }
    - name: openSettings
      title: Open Settings
      page: settings
      icon: gear
      slash: settings
      menus: [{ menu: view/title, when: view == sleepycode.chat, group: settings@1 }]
    - { name: settingsView.all, title: Open All Settings, page: settings/all }
    - { name: settingsView.file, title: Edit the Settings File }
    - { name: settings.focus, title: Settings, page: settings, when: "false" }
