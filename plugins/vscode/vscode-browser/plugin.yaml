id: vscode-browser
apiVersion: 1
description: The Browser Preview tab in VS Code.
main: index.ts
hosts: [vscode]
scope: host
requires: [editor-ui]
uses: [browser-preview, editor-kit]
contributes:
  editorStartup:
    - { name: browser, description: Opens the preview when the agent starts to use the browser. }
  editorActions:
    - { name: browserPreview, title: Browser Preview }
