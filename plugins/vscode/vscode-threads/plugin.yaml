id: vscode-threads
apiVersion: 1
description: The Threads view in VS Code.
main: index.ts
hosts: [vscode]
scope: host
requires: [editor-ui]
uses: [threads]
contributes:
  editorViews:
    - { name: threads, title: Threads, type: tree, order: -10, size: 5, pollSeconds: 2 }
  editorActions:
    - name: threadsView.show
      title: Show Threads
      menus: [{ menu: view/title, when: view == sleepycode.chat, group: more@0 }]
    - name: threadsView.search
      title: Search Threads…
      icon: search
      menus: [{ menu: view/title, when: view == sleepycode.threads, group: navigation@1 }]
    - name: threadsView.clearSearch
      title: Clear Thread Search
      icon: clear-all
      when: sleepycode.searchingThreads
      menus:
        [{ menu: view/title, when: view == sleepycode.threads && sleepycode.searchingThreads, group: navigation@2 }]
    - { name: threadsView.open, title: Open, when: "false" }
    - name: threadsView.openInTab
      title: Open in Editor
      when: "false"
      menus: [{ menu: view/item/context, when: viewItem =~ /^thread /, group: 1_open }]
    - name: threadsView.stop
      title: Stop
      icon: stop-circle
      when: "false"
      menus: [{ menu: view/item/context, when: viewItem =~ /^thread .*running/, group: 1_open }]
    - name: threadsView.pin
      title: Pin
      icon: pin
      when: "false"
      menus:
        - { menu: view/item/context, when: viewItem =~ /^thread unpinned/, group: inline@1 }
        - { menu: view/item/context, when: viewItem =~ /^thread unpinned/, group: 2_label@1 }
    - name: threadsView.unpin
      title: Unpin
      icon: pinned
      when: "false"
      menus:
        - { menu: view/item/context, when: viewItem =~ /^thread pinned/, group: inline@1 }
        - { menu: view/item/context, when: viewItem =~ /^thread pinned/, group: 2_label@1 }
    - name: threadsView.rename
      title: Rename…
      when: "false"
      menus: [{ menu: view/item/context, when: viewItem =~ /^thread /, group: 2_label@2 }]
    - name: threadsView.fork
      title: Fork
      when: "false"
      menus: [{ menu: view/item/context, when: viewItem =~ /^thread /, group: 3_copy@1 }]
    - name: threadsView.export
      title: Export…
      when: "false"
      menus: [{ menu: view/item/context, when: viewItem =~ /^thread /, group: 3_copy@2 }]
    - name: threadsView.archive
      title: Archive
      icon: archive
      when: "false"
      menus:
        - { menu: view/item/context, when: viewItem =~ /^thread (unpinned|pinned)/, group: inline@2 }
        - { menu: view/item/context, when: viewItem =~ /^thread (unpinned|pinned)/, group: 4_remove@1 }
    - name: threadsView.restore
      title: Restore
      icon: discard
      when: "false"
      menus:
        - { menu: view/item/context, when: viewItem =~ /^thread archived/, group: inline@2 }
        - { menu: view/item/context, when: viewItem =~ /^thread archived/, group: 4_remove@1 }
    - name: threadsView.delete
      title: Delete…
      when: "false"
      menus: [{ menu: view/item/context, when: viewItem =~ /^thread /, group: 4_remove@2 }]
