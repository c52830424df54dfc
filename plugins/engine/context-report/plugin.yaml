id: context-report
apiVersion: 1
description: Shows what the next request holds, and what each part weighs
main: index.ts
provides: [context-report]
uses: [models, requests, sessions]
contributes:
  commands:
    - name: context
      description: Show what the next request holds, and what each part weighs.
      examples: [sleepycode context --json]
