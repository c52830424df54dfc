id: ui-vscode
apiVersion: 1
description: The chat in VS Code's secondary sidebar.
main: index.ts
hosts: [vscode]
scope: host
requires: [extension-context, agent-saves]
provides: [editor-ui]
uses: [background, commands, models, pages, paths, sessions, threads]
optional:
  [
    attachments,
    changes,
    editor-review,
    git,
    host-secrets,
    live-reload,
    prices,
    run-list,
    sleepyai-account,
    tasks,
    team-plugins,
  ]
readsSettings: [approvalMode, assistantName]
points:
  editorActions:
    description: A VS Code command, with its menus and key binding.
    schema: ../../../schemas/editor-action.schema.json
    code: true
    dataKey: page
  editorViews:
    description: A native tree, a web page or a text in VS Code's sidebars or editor tabs.
    schema: ../../../schemas/editor-view.schema.json
    code: true
  editorStartup:
    description: Code that runs when the extension starts, to listen to the editor. Keep its plugin's index small.
    schema: ../../../schemas/ordered.schema.json
    code: true
settings:
  extraFreeModels:
    description: Extra models for VS Code's model picker, separated by commas. Write each as provider/id, or only the id.
    type: string
    default: ""
  keepRunsOnClose:
    description: When a VS Code window closes or reloads, continue its runs in the background.
    type: boolean
    default: false
    x-scope: user
contributes:
  editorViews:
    - { name: chat, title: Chat, type: webview, place: chat }
    - { name: pages, title: Manage, type: tree, order: -20, size: 2 }
  editorActions:
    - name: openChat
      title: Open Chat
      icon: terminal
      menus: [{ menu: editor/title, when: "!(resourceScheme =~ /^sleepycode-/)", group: navigation@100 }]
    - name: focusChat
      title: Focus Chat
      key: { press: "ctrl+shift+'" }
    - name: newChat
      title: New Chat
      icon: add
      slash: new
      key: { press: ctrl+n, when: sleepycode.chatFocused }
      menus: [{ menu: view/title, when: view == sleepycode.chat, group: navigation@1 }]
    - name: newIsolatedChat
      title: New Chat in Isolated Checkout
      icon: git-branch
      menus: [{ menu: view/title, when: view == sleepycode.chat, group: navigation@1 }]
    - name: pickThread
      title: Open Thread…
      icon: history
      menus: [{ menu: view/title, when: view == sleepycode.chat, group: navigation@2 }]
    - name: pickCommand
      title: Run Command…
      menus: [{ menu: view/title, when: view == sleepycode.chat, group: more@1 }]
    - { name: pickModel, title: Choose Model…, slash: model }
    - { name: pickAgent, title: Choose Agent…, slash: agent }
    - { name: pickApprovalMode, title: Choose Approval Mode… }
    - { name: showContext, title: Show What Will Be Sent, slash: context }
    - name: moveToTab
      title: Open Chat in Editor
      menus: [{ menu: view/title, when: view == sleepycode.chat, group: more@0 }]
    - name: stopRun
      title: Stop
      when: sleepycode.running
      key: { press: shift+escape, when: sleepycode.running && sleepycode.chatFocused }
    - { name: detachRun, title: Continue in Background, when: sleepycode.running }
    - name: acceptProposal
      title: Accept
      icon: check
      when: sleepycode.approvalPending
      key:
        press: ctrl+alt+y
        when: sleepycode.approvalPending && (sleepycode.chatFocused || resourceScheme == sleepycode-proposal)
      menus: [{ menu: editor/title, when: resourceScheme == sleepycode-proposal, group: navigation@-2 }]
    - name: rejectProposal
      title: Reject
      icon: close
      when: sleepycode.approvalPending
      key:
        press: ctrl+alt+n
        when: sleepycode.approvalPending && (sleepycode.chatFocused || resourceScheme == sleepycode-proposal)
      menus: [{ menu: editor/title, when: resourceScheme == sleepycode-proposal, group: navigation@-1 }]
    - { name: openPage, title: Open a Page, when: "false" }
    - { name: runAction, title: Run a Suggested Command, when: "false" }
    - name: addToChat
      title: Add Selection or File to Chat
      when: editorIsOpen
      key: { press: "ctrl+alt+'", when: editorTextFocus }
      menus:
        - { menu: editor/context, group: sleepycode }
        - { menu: explorer/context, group: sleepycode }
