id: context
apiVersion: 1
description: Builds each request from the thread's log.
main: index.ts
requires: [toolbox]
provides: [requests]
points:
  promptSections:
    description: A part of the system prompt
    schema: ../../../schemas/ordered.schema.json
    code: true
  historyViews:
    description: Chooses the events that the model sees
    schema: ../../../schemas/ordered.schema.json
    code: true
contributes:
  promptSections:
    - { name: environment, order: -10 }
