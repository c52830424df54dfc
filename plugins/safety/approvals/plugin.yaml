id: approvals
apiVersion: 1
description: Approves or rejects the request that a run is waiting for.
main: index.ts
contributes:
  commands:
    - name: approve
      description: Approve the tool call that a run is waiting for, and continue. You can add a note for the model.
      actsOnRun: waiting
      arguments: [{ name: note, rest: true }]
      options:
        - { name: always, description: Also remember the rule that the request offers for this project. }
        - { name: read-only, description: Also allow all read-only commands in this project. }
      examples: [sleepycode approve, sleepycode approve --always, sleepycode approve --approval auto]
    - name: reject
      description: Reject the tool call that a run is waiting for, and continue. You can add a note for the model.
      actsOnRun: waiting
      arguments: [{ name: note, rest: true }]
      examples: ['sleepycode reject "Use pnpm, not npm"']
