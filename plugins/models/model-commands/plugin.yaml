id: model-commands
apiVersion: 1
description: Commands to list, choose and check models.
main: index.ts
requires: [models, model-facts]
uses: [sessions]
optional: [prices]
readsSettings: [maxCost, model, toolCalling]
contributes:
  commands:
    - name: models
      title: List Models
      description: List the connected models with their context windows and prices.
      surfaces: [cli, slash, palette]
      arguments:
        - { name: filter, rest: true }
      examples: [sleepycode models, sleepycode models qwen coder]
    - name: model
      rank: 20
      title: Choose the Model
      description: Choose the model for this thread.
      surfaces: [slash, palette]
      arguments:
        - { name: id }
      options:
        - { name: default, description: Also make it the default model for new threads. }
    - name: fallback
      title: Choose the Fallback Model
      description: Choose the model that this thread uses during an outage, or pass "off" for none.
      surfaces: [slash, palette]
      arguments:
        - { name: id }
    - name: tokens
      title: Show Token Usage
      description: Show how full the context window is.
      surfaces: [cli, slash, palette]
      examples: [sleepycode tokens --thread ID]
  healthChecks:
    - { name: model, order: -10 }
