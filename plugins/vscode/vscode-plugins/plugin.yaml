id: vscode-plugins
apiVersion: 1
description: The commands that open the list of plugins.
hosts: [vscode]
scope: host
contributes:
  editorActions:
    - { name: pluginsView.show, title: Manage Plugins, page: settings/plugins }
    - { name: pluginsView.browse, title: Browse Plugin Marketplaces…, page: marketplace/bundles }
    - { name: pluginsView.new, title: New Plugin…, page: settings/plugins/new, when: "false" }
    - { name: pluginsView.install, title: Install Plugin…, page: marketplace/bundles, when: "false" }
    - { name: plugins.focus, title: Plugins, page: settings/plugins, when: "false" }
