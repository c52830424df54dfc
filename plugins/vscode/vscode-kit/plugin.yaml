id: vscode-kit
apiVersion: 1
description: Rows and tabs for the views in VS Code.
main: index.ts
hosts: [vscode]
scope: host
requires: [editor-ui, extension-context]
provides: [editor-kit]
contributes:
  editorActions:
    - { name: row.open, title: Open, when: "false" }
    - { name: row.add, title: Add…, icon: add, row: true }
    - { name: row.use, title: Use in Chat, icon: comment, row: true }
    - { name: row.run, title: Run Now, icon: play, row: true }
    - { name: row.pause, title: Pause, icon: debug-pause, row: true }
    - { name: row.resume, title: Resume, icon: debug-continue, row: true }
    - { name: row.stop, title: Stop, icon: stop-circle, row: true }
    - { name: row.dismiss, title: Dismiss, icon: close, row: true }
    - { name: row.approve, title: Approve…, icon: check, row: true }
    - { name: row.reject, title: Reject…, icon: close, row: true }
    - { name: row.continue, title: Continue…, row: true }
    - { name: row.diff, title: Show Changes, icon: diff-multiple, row: true }
    - { name: row.merge, title: Merge, icon: git-merge, row: true }
    - { name: row.install, title: Install…, icon: cloud-download, row: true }
    - { name: row.update, title: Check for Update, row: true }
    - { name: row.connect, title: Connect, icon: plug, row: true }
    - { name: row.signIn, title: Sign In, icon: sign-in, row: true }
    - { name: row.disconnect, title: Disconnect, icon: debug-disconnect, row: true }
    - { name: row.undo, title: Undo, icon: discard, row: true }
    - { name: row.redo, title: Redo, icon: redo, row: true }
    - { name: row.restore, title: Restore Files to Before This…, row: true }
    - { name: row.rewind, title: Rewind Files and Conversation…, row: true }
    - { name: row.window, title: Open in New Window, icon: empty-window, row: true }
    - { name: row.terminal, title: Open in Terminal, row: true }
    - { name: row.source, title: Show Source, row: true }
    - { name: row.thread, title: Show Thread, row: true }
    - { name: row.enable, title: Enable, row: true }
    - { name: row.disable, title: Disable, row: true }
    - { name: row.discard, title: Discard Work…, icon: trash, row: true }
    - { name: row.remove, title: Remove…, row: true }
