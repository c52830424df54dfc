id: vscode-selection
apiVersion: 1
description: Asks about, explains, fixes and edits the code at the cursor.
main: index.ts
hosts: [vscode]
scope: host
requires: [editor-ui]
uses: [code-assist]
contributes:
  editorStartup:
    - { name: code-actions, description: Offers to fix or explain a problem from the light bulb. }
  editorActions:
    - name: askAboutSelection
      title: Ask About Selection
      when: editorHasSelection
      menus: [{ menu: editor/context, when: editorHasSelection && isWorkspaceTrusted, group: sleepycode@1 }]
    - name: editSelection
      title: Edit with Selection
      when: editorIsOpen
      key: { press: ctrl+alt+k, when: editorTextFocus && !editorReadonly }
      menus:
        - {
            menu: editor/context,
            when: editorHasSelection && !editorReadonly && isWorkspaceTrusted,
            group: sleepycode@2,
          }
    - name: explainFile
      title: Explain This File
      when: editorIsOpen
      menus:
        - { menu: editor/context, when: isWorkspaceTrusted, group: sleepycode@3 }
        - { menu: explorer/context, when: "!explorerResourceIsFolder && isWorkspaceTrusted", group: sleepycode@3 }
    - { name: fixProblem, title: Fix This Problem, when: editorIsOpen }
    - { name: explainProblem, title: Explain This Problem, when: editorIsOpen }
    - name: refineDiff
      title: Refine Diff
      icon: edit
      when: sleepycode.editPending
      key: { press: ctrl+alt+k, when: resourceScheme == sleepycode-edit && !sleepycode.chatFocused }
      menus: [{ menu: editor/title, when: resourceScheme == sleepycode-edit, group: navigation@-3 }]
    - name: acceptDiff
      title: Accept Diff
      icon: check
      when: sleepycode.editPending
      key: { press: ctrl+alt+y, when: resourceScheme == sleepycode-edit && !sleepycode.chatFocused }
      menus: [{ menu: editor/title, when: resourceScheme == sleepycode-edit, group: navigation@-2 }]
    - name: rejectDiff
      title: Reject Diff
      icon: close
      when: sleepycode.editPending
      key: { press: ctrl+alt+n, when: resourceScheme == sleepycode-edit && !sleepycode.chatFocused }
      menus: [{ menu: editor/title, when: resourceScheme == sleepycode-edit, group: navigation@-1 }]
