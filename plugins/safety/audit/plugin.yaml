id: audit
apiVersion: 1
description: Lists every tool call with its risk, what allowed it and how it ended.
main: index.ts
requires: [threads]
provides: [audit]
contributes:
  commands:
    - name: audit
      description: List this folder's tool calls, with their risk, what allowed them and how they ended.
      options:
        - { name: thread, placeholder: ID, description: Only this thread and its subagents. }
        - { name: tool, placeholder: NAME, description: Only this tool. * matches any text. }
        - { name: risk, placeholder: RISK, description: "This risk and above, from R0 to R5." }
        - {
            name: outcome,
            placeholder: OUTCOME,
            description: "done, failed, denied, rejected, cancelled, interrupted, waiting or started.",
          }
        - { name: by, placeholder: RULE, description: "What decided, such as user, sandbox, mode or rule:deny." }
        - { name: since, placeholder: WHEN, description: "A date, or a time ago such as 30m, 12h or 7d." }
        - { name: limit, placeholder: COUNT, description: "The newest so many; 200 by default, and 0 for all." }
      examples: [sleepycode audit --risk R3 --since 12h, sleepycode audit --outcome denied --json]
