id: audit
apiVersion: 1
description: Lists every tool call with its risk level, who or what allowed it, and its result.
main: index.ts
requires: [threads]
provides: [audit]
contributes:
  commands:
    - name: audit
      description: List this folder's tool calls, with their risk level, who or what allowed them, and their results.
      options:
        - { name: thread, placeholder: ID, description: Only this thread and its subagents. }
        - { name: tool, placeholder: NAME, description: Only this tool. * matches any text. }
        - { name: risk, placeholder: RISK, description: "Only this risk level and higher, from R0 to R5." }
        - {
            name: outcome,
            placeholder: OUTCOME,
            description: "Only this result: done, failed, denied, rejected, cancelled, interrupted, waiting or started.",
          }
        - {
            name: by,
            placeholder: RULE,
            description: "Only calls decided by this, such as user, sandbox, mode or rule:deny.",
          }
        - {
            name: since,
            placeholder: WHEN,
            description: "Only calls since a date, or in the last period such as 30m, 12h or 7d.",
          }
        - {
            name: limit,
            placeholder: COUNT,
            description: "How many of the newest calls to show. The default is 200, and 0 shows all.",
          }
      examples: [sleepycode audit --risk R3 --since 12h, sleepycode audit --outcome denied --json]
