id: subagents
apiVersion: 1
description: Delegates tasks to other agents, which work in parallel.
main: index.ts
uses: [agents, sessions, shell, threads, worktrees]
optional: [commit-messages]
readsSettings: [disabledTools]
settings:
  maxSubagentDepth:
    description: How many levels of subagents are allowed. With 1, a subagent cannot start other subagents.
    type: integer
    minimum: 1
    maximum: 5
    default: 1
    x-stricter: lower
    x-env: SLEEPYCODE_MAX_SUBAGENT_DEPTH
  maxParallelSubagents:
    description: The maximum number of subagents from one call that run in parallel.
    type: integer
    minimum: 1
    maximum: 20
    default: 5
    x-stricter: lower
  maxSubagents:
    description: The maximum number of subagents that one run can start, including nested subagents.
    type: integer
    minimum: 1
    default: 40
    x-stricter: lower
contributes:
  tools:
    - name: spawn_subagents
      icon: organization
      view: { type: markdown }
      description: Give big, separate tasks to agents that work in parallel and see only your prompt. explorer reads; reviewer also tests; worker edits.
      input:
        type: object
        required: [tasks]
        properties:
          tasks:
            type: array
            minItems: 1
            items:
              type: object
              required: [prompt]
              properties:
                agent: { type: string }
                prompt: { type: string }
                worktree: { type: boolean }
                thread: { type: string, description: "For a follow-up, in place of agent" }
