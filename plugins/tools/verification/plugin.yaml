id: verification
apiVersion: 1
description: Tells the model about the problems that its changes introduced.
main: index.ts
uses: [file-list, paths, shell, toolbox]
optional: [changes, grammars, profiles]
points:
  checkers:
    description: A source of problems in edited files, such as an editor
    schema: ../../../schemas/ordered.schema.json
    code: true
settings:
  autoVerifyEnabled:
    description: Check the syntax of each edit, and run the type check and lint before a turn ends.
    type: boolean
    default: true
    x-scope: any
  autoVerifyTimeout:
    description: The total time limit, in seconds, for one round of checks.
    type: number
    exclusiveMinimum: 0
    maximum: 3600
    default: 60
  autoVerifyTypecheckCommand:
    description: A command that replaces each project's type check. It runs in the workspace root.
    type: string
  autoVerifyLintCommand:
    description: A command that replaces each project's lint command. It runs in the workspace root.
    type: string
  autoVerifyTests:
    description: Also run the tests of the edited projects.
    type: boolean
    default: false
  autoVerifyTestCommand:
    description: A test command to run as a check, in the workspace root. Setting it turns on tests.
    type: string
contributes:
  toolStages:
    - { name: verification, order: 80, effects: [file.write, file.delete, command] }
  runHooks:
    - { name: verification, order: 20 }
  tools:
    - name: verify
      icon: beaker
      group: project
      description: Run the type check and lint of the projects that you edited, and get the problems that your edits introduced.
      input: { type: object, properties: {} }
