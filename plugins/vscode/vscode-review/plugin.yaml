id: vscode-review
apiVersion: 1
description: Lists the agent's pending changes, marks them in VS Code's editors, and keeps or undoes them.
main: index.ts
hosts: [vscode]
scope: host
requires: [editor-ui, agent-saves, extension-context]
provides: [editor-review]
uses: [files]
optional: [changes, git]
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
      menus:
        [
          {
            menu: editor/title,
            when: sleepycode.reviewingFile && !isInDiffEditor && activeEditor != multiDiffEditor,
            group: navigation@-4,
          },
        ]
    - name: review.next
      title: Go to Next Change to Review
      icon: arrow-down
      when: sleepycode.changesToReview
      key: { press: "ctrl+alt+f5", when: sleepycode.changesToReview }
      menus:
        [
          {
            menu: editor/title,
            when: sleepycode.reviewingFile && !isInDiffEditor && activeEditor != multiDiffEditor,
            group: navigation@-3,
          },
        ]
    - { name: review.keepHunk, title: Keep the Change at the Cursor, when: sleepycode.reviewingFile }
    - { name: review.undoHunk, title: Undo the Change at the Cursor, when: sleepycode.reviewingFile }
    - name: review.keepFile
      title: Keep the Changes in This File
      icon: check
      when: sleepycode.reviewingFile
      menus: [{ menu: editor/title, when: sleepycode.reviewingFile, group: navigation@-2 }]
    - name: review.undoFile
      title: Undo the Changes in This File
      icon: discard
      when: sleepycode.reviewingFile
      menus: [{ menu: editor/title, when: sleepycode.reviewingFile, group: navigation@-1 }]
    - { name: review.showAll, title: Open All Pending Changes }
    - { name: review.keepAll, title: Keep All Pending Changes }
    - { name: review.undoAll, title: Undo All Pending Changes }
