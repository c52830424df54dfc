id: vscode-skills
apiVersion: 1
description: The Skills and Skill Marketplace views in VS Code.
main: index.ts
hosts: [vscode]
scope: host
requires: [editor-ui, editor-kit]
uses: [marketplace, skills]
contributes:
  editorViews:
    - { name: skills, title: Skills, type: tree, order: 50, visibility: collapsed }
    - { name: marketplace, title: Skill Marketplace, type: tree, order: 51, visibility: hidden }
  editorActions:
    - { name: skillsView.show, title: Installed Skills, slash: skills }
    - { name: skillsView.install, title: Install from a Link or Folder…, icon: add, view: skills, when: "false" }
    - name: marketplace.show
      title: Skill Marketplace
      icon: library
      slash: marketplace
      view: skills
      menus: [{ menu: view/title, when: view == sleepycode.chat, group: settings@2 }]
    - { name: marketplace.search, title: Search the Skill Marketplace…, icon: search, view: marketplace }
    - { name: marketplace.popular, title: Sort by Stars, view: marketplace, when: "false" }
    - { name: marketplace.recent, title: Sort by Last Change, view: marketplace, when: "false" }
