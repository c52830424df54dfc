id: vscode-ide
apiVersion: 1
description: Gives the agent the editor's language servers, tasks and debuggers.
main: index.ts
hosts: [vscode]
provides: [languages]
uses: [file-list, paths, shell]
optional: [changes]
readsSettings: [maxSearchResults, sandbox]
contributes:
  checkers:
    - {
        name: editor,
        description: "The errors that the language servers find in changed files, their importers and open files.",
      }
  toolGroups:
    - name: ide
      description: The editor's diagnostics, usages, definitions, symbols, rename, code actions, tasks and debugger
  tools:
    - name: run_task
      icon: terminal
      group: ide
      description: Run one of the editor's tasks and wait for it. Without name, list them.
      input: { type: object, properties: { name: { type: string } } }
    - name: start_debug
      icon: debug-alt
      group: ide
      description: >-
        Run a launch configuration, or a JavaScript or Python program, in the debugger until it ends. Reports the stack and
        variables at each stop, and the output. Without name or program, list the configurations.
      input:
        type: object
        properties:
          name: { type: string }
          program: { type: string }
          args: { type: array, items: { type: string }, description: For program }
          breakpoints:
            type: array
            items:
              type: object
              required: [path, line]
              properties: { path: { type: string }, line: { type: integer, minimum: 1 }, condition: { type: string } }
          expressions: { type: array, items: { type: string }, description: Evaluated at each stop }
          hand_over: { type: boolean, description: "Only start it, and leave the session to the user" }
