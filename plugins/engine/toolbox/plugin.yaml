id: toolbox
apiVersion: 1
description: The one pipeline that every tool call takes
main: index.ts
provides: [toolbox, restrictions]
uses: [files, policy, shell]
readsSettings: [claudeHooks, hooks, permissions]
points:
  tools:
    description: A tool that the model can call
    schema: ../../../schemas/tool.schema.json
    code: true
    dataKey: run
    schemaKeys: [input]
  toolGroups:
    description: Tools that appear as one line until the model loads them
    schema: ../../../schemas/tool-group.schema.json
  toolSources:
    description: Groups of tools that are known only at run time
    schema: ../../../schemas/ordered.schema.json
    code: true
  toolGuards:
    description: A say in whether a call may run
    schema: ../../../schemas/ordered.schema.json
    code: true
    restricts: [name]
  toolStages:
    description: Code that wraps the execution of calls
    schema: ../../../schemas/tool-stage.schema.json
    code: true
    restricts: [name]
  outputFilters:
    description: Rewrites what tools return
    schema: ../../../schemas/ordered.schema.json
    code: true
    restricts: [name]
settings:
  toolTimeoutSeconds:
    description: The time limit of one tool call.
    type: number
    exclusiveMinimum: 0
    maximum: 86400
    default: 120
    x-stricter: lower
  toolOutputMaxChars:
    description: The most characters of one tool result that the model gets. The whole is kept in a file that it can read.
    type: integer
    minimum: 1000
    default: 15000
    x-stricter: lower
  disabledTools:
    description: Tools that the model is not offered and cannot call. * matches any text.
    type: array
    items: { type: string }
    default: []
    x-stricter: more
  loadAllTools:
    description: Describe every tool from the start, for models too weak to ask for a group.
    type: boolean
    default: false
    x-scope: any
contributes:
  tools:
    - name: load_tools
      description: "Load a group of further tools. The groups:"
      input:
        type: object
        required: [group]
        properties:
          group: { type: string }
