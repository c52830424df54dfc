id: vscode-skills
apiVersion: 1
description: The commands that open the Marketplace page.
hosts: [vscode]
scope: host
contributes:
  editorActions:
    - { name: skillsView.show, title: Installed Skills, page: marketplace/installed, slash: skills }
    - name: marketplace.show
      title: Skill Marketplace
      page: marketplace
      icon: library
      slash: marketplace
      menus: [{ menu: view/title, when: view == sleepycode.chat, group: settings@2 }]
    - { name: marketplace.search, title: Search the Skill Marketplace…, page: marketplace/browse }
    - { name: skillsView.install, title: Install from a Link or Folder…, page: marketplace/browse, when: "false" }
    - { name: marketplace.popular, title: Sort by Stars, page: marketplace/popular, when: "false" }
    - { name: marketplace.recent, title: Sort by Last Change, page: marketplace/recent, when: "false" }
    - { name: marketplace.focus, title: Marketplace, page: marketplace, when: "false" }
    - { name: skills.focus, title: Skills, page: marketplace/installed, when: "false" }
