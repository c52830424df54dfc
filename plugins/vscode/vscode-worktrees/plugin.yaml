id: vscode-worktrees
apiVersion: 1
description: The Worktrees view in VS Code.
main: index.ts
hosts: [vscode]
scope: host
requires: [editor-ui, editor-kit]
uses: [threads, worktrees]
contributes:
  editorViews:
    - { name: worktrees, title: Worktrees, type: tree, order: 30, visibility: collapsed, pollSeconds: 5 }
  editorActions:
    - { name: worktreesView.show, title: Git Worktrees Dashboard }
    - { name: worktreesView.new, title: New Worktree…, icon: add, view: worktrees }
