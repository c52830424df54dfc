id: compaction
apiVersion: 1
description: Keeps a long conversation within the model's window
main: index.ts
uses: [models, requests]
settings:
  autoSummarizeThreshold:
    description: The share of the model's window, in percent, at which the conversation is compacted. With 0, only an overflow or /compact does it.
    type: number
    minimum: 0
    maximum: 100
    default: 75
contributes:
  historyViews:
    - { name: compaction }
  modelMiddleware:
    - { name: compaction, order: 25, description: Compacts near the window's end and on an overflow. }
  commands:
    - name: compact
      title: Compact Conversation
      description: Summarise the thread so far, to make room in the model's window
      surfaces: [cli, slash, palette]
      arguments: [{ name: focus, rest: true }]
      examples: [sleepycode compact keep the list of failing tests]
    - name: summary
      description: Show the summary that the model has in place of the thread's earlier part
      examples: [sleepycode summary --thread ID]
    - name: summary correct
      description: Add a correction to the summary
      arguments: [{ name: text, required: true, rest: true }]
      examples: [sleepycode summary correct the port is 8080]
    - name: summary replace
      description: Put your own text in place of the summary
      arguments: [{ name: text, required: true, rest: true }]
      examples: ['sleepycode summary replace "The API is done; the tests are left."']
    - name: summary undo
      description: Take back the last compaction or correction
      examples: [sleepycode summary undo]
