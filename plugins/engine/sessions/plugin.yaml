id: sessions
apiVersion: 1
description: Turns requests from front ends into runs on a thread.
main: index.ts
requires: [threads]
provides: [sessions]
uses: [agents, loop, models]
optional: [attachments, channels]
readsSettings: [approvalThreshold, model, sandbox, sandboxAutoApprove]
points:
  runHooks:
    description: Code that runs at set points in a run
    schema: ../../../schemas/run-hook.schema.json
    code: true
  runOwners:
    description: Code that continues the runs that it started, whichever client resumes them
    schema: ../../../schemas/ordered.schema.json
    code: true
settings:
  agent:
    description: The agent or chat mode.
    type: string
    default: build
    x-flags: [{ name: agent, placeholder: NAME }]
    x-keep: true
  approvalMode:
    description: What needs your approval. In "ask" mode, edits and commands do. In "auto-edits" mode, only commands do. In "auto" mode, commands run in the sandbox, and only destructive ones do. In "open" mode, nothing does.
    type: string
    enum: [ask, auto-edits, auto, open]
    default: ask
    x-stricter: first
    x-aliases: { edits: auto-edits, autonomous: open }
    x-flags:
      - { name: approval, placeholder: MODE }
      - {
          name: auto-approve,
          short: y,
          value: open,
          description: "The same as --approval open. On a subcommand, it answers yes to the confirmation.",
        }
