id: vscode-context
apiVersion: 1
description: Attaches symbols, problems, the selection, open editors and terminal output to a prompt.
main: index.ts
hosts: [vscode]
scope: host
uses: [paths]
optional: [code-index]
readsSettings: [repoIndex]
contributes:
  editorStartup:
    - { name: terminal-activity, description: Keeps the last output of the user's recent terminal commands. }
  attachmentKinds:
    - {
        name: symbol,
        description: "A function, class or other symbol",
        icon: symbol-method,
        takesValue: true,
        order: -1,
      }
    - { name: problems, description: The errors and warnings in the Problems panel, icon: warning }
    - { name: selection, description: The selected text, icon: selection }
    - { name: editors, description: The open editors, icon: files }
    - { name: terminal, description: The last terminal commands and their output, icon: terminal }
