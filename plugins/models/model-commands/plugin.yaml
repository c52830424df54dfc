id: model-commands
apiVersion: 1
description: Commands to list, choose and check models.
main: index.ts
requires: [models, model-facts]
uses: [sessions]
optional: [prices]
readsSettings: [model, toolCalling]
contributes:
  commands:
    - name: models
      title: List Models
      description: List the connected models with their windows and prices.
      surfaces: [cli, slash, palette]
      arguments:
        - { name: filter, rest: true }
      examples: [sleepycode models, sleepycode models qwen coder]
    - name: model
      title: Choose the Model
      description: Choose the model for this thread.
      surfaces: [slash, palette]
      arguments:
        - { name: id }
      options:
        - { name: default, description: Also make it the model of new threads. }
    - name: fallback
      title: Choose the Fallback Model
      description: Name the model that takes over this thread in an outage, or "off".
      surfaces: [slash, palette]
      arguments:
        - { name: id }
    - name: tokens
      title: Show Token Use
      description: Show how full the context window is.
      surfaces: [cli, slash, palette]
      examples: [sleepycode tokens --thread ID]
  healthChecks:
    - { name: model }
