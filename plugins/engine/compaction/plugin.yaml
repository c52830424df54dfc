id: compaction
apiVersion: 1
description: Keeps a long conversation within the model's context window.
main: index.ts
uses: [models, requests]
settings:
  autoSummarizeThreshold:
    description: Compact the conversation when it fills this percentage of the context window. With 0, it is compacted only when it overflows or when you ask.
    type: number
    minimum: 0
    maximum: 100
    default: 75
contributes:
  historyViews:
    - { name: compaction }
  modelMiddleware:
    - {
        name: compaction,
        order: 25,
        description: Compacts the conversation when the context window is almost full or overflows.,
      }
  commands:
    - name: compact
      rank: 90
      title: Compact Conversation
      description: Summarise the thread so far, to make room in the model's context window.
      surfaces: [cli, slash, palette]
      arguments: [{ name: focus, rest: true }]
      examples: [sleepycode compact keep the list of failing tests]
    - name: summary
      description: Show the summary that the model sees instead of the earlier messages.
      examples: [sleepycode summary --thread ID]
    - name: summary correct
      description: Add a correction to the summary.
      arguments: [{ name: text, required: true, rest: true }]
      examples: [sleepycode summary correct the port is 8080]
    - name: summary replace
      description: Replace the summary with your own text.
      arguments: [{ name: text, required: true, rest: true }]
      examples: ['sleepycode summary replace "The API is done; the tests are left."']
    - name: summary undo
      description: Undo the last compaction or correction.
      examples: [sleepycode summary undo]
