id: approvals
apiVersion: 1
description: Answers the request at which a run has paused.
main: index.ts
contributes:
  commands:
    - name: approve
      description: Allow the call that a paused run waits for, and go on.
      examples: [sleepycode approve, sleepycode approve --approval auto-edits]
    - name: reject
      description: Refuse the call that a paused run waits for, with a note for the model, and go on.
      arguments: [{ name: note, rest: true }]
      examples: ['sleepycode reject "Use pnpm, not npm"']
