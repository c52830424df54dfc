id: instructions
apiVersion: 1
description: Gives the model AGENTS.md and its kin, the project's memory, and the user's own instructions
main: index.ts
uses: [paths]
settings:
  customInstructions:
    description: Your own instructions, sent with every request.
    type: string
    maxLength: 10000
    default: ""
  assistantName:
    description: What the assistant is called in the chat. Empty shows the model's name.
    type: string
    maxLength: 40
    default: ""
    x-scope: any
contributes:
  promptSections:
    - { name: instructions, order: 30 }
  runHooks:
    - { name: nested-instructions }
