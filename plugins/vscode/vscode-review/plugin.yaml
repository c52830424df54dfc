id: vscode-review
apiVersion: 1
description: Keeps or undoes the agent's changes from the chat's cards and in VS Code's editors.
main: index.ts
hosts: [vscode]
scope: host
requires: [editor-ui, agent-saves, extension-context]
provides: [editor-review]
optional: [changes]
contributes:
  editorStartup:
    - { name: review, description: Marks the changes that wait for review. }
  editorActions:
    - { name: review.perform, title: Review a Change, when: "false" }
    - name: review.previous
      title: Go to Previous Change to Review
      icon: arrow-up
      when: sleepycode.changesToReview
      key: { press: "ctrl+alt+shift+f5", when: sleepycode.changesToReview }
      menus: [{ menu: editor/title, when: sleepycode.reviewingFile && !isInDiffEditor, group: navigation@-4 }]
    - name: review.next
      title: Go to Next Change to Review
      icon: arrow-down
      when: sleepycode.changesToReview
      key: { press: "ctrl+alt+f5", when: sleepycode.changesToReview }
      menus: [{ menu: editor/title, when: sleepycode.reviewingFile && !isInDiffEditor, group: navigation@-3 }]
    - { name: review.keepHunk, title: Keep the Change at the Cursor, when: sleepycode.reviewingFile }
    - { name: review.undoHunk, title: Undo the Change at the Cursor, when: sleepycode.reviewingFile }
