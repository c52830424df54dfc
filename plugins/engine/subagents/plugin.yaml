id: subagents
apiVersion: 1
description: Hands tasks to other agents, which work side by side
main: index.ts
uses: [agents, sessions, threads, worktrees]
readsSettings: [disabledTools]
settings:
  maxSubagentDepth:
    description: How deep subagents may nest. At 1 they cannot start their own.
    type: integer
    minimum: 1
    maximum: 5
    default: 1
    x-stricter: lower
    x-env: SLEEPYCODE_MAX_SUBAGENT_DEPTH
  maxParallelSubagents:
    description: The subagents of one call that work at once.
    type: integer
    minimum: 1
    maximum: 20
    default: 5
    x-stricter: lower
  maxSubagents:
    description: The most subagents that one run may start, at all depths together.
    type: integer
    minimum: 1
    default: 40
    x-stricter: lower
contributes:
  tools:
    - name: spawn_subagents
      icon: organization
      description: Hand big, separate tasks to agents that work in parallel and see only your prompt. explorer and reviewer read; worker edits.
      input:
        type: object
        required: [tasks]
        properties:
          tasks:
            type: array
            minItems: 1
            items:
              type: object
              required: [agent, prompt]
              properties:
                agent: { type: string }
                prompt: { type: string }
                worktree: { type: boolean }
