id: toolbox
apiVersion: 1
description: Checks, approves, runs and records every tool call.
main: index.ts
provides: [toolbox, restrictions]
uses: [files, model-families, models, policy, shell]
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
  toolConditions:
    description: Code that decides whether a run is offered the tool group of the same name
    schema: ../../../schemas/ordered.schema.json
    code: true
  toolSources:
    description: Groups of tools that are known only at run time
    schema: ../../../schemas/tool-source.schema.json
    code: true
  toolGuards:
    description: Code that helps to decide whether a call may run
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
    description: The maximum number of characters of one tool result that are sent to the model. The full result is saved in a file that the model can read.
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
    description: Describe every tool from the start. Use this for models that fail to load tool groups themselves.
    type: boolean
    default: false
    x-scope: any
contributes:
  tools:
    - name: load_tools
      icon: tools
      description: "Load a group of extra tools. The groups:"
      input:
        type: object
        required: [group]
        properties:
          group: { type: string }
