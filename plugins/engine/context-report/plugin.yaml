id: context-report
apiVersion: 1
description: Shows what the next request contains, and how many tokens each part uses.
main: index.ts
provides: [context-report]
uses: [models, requests, sessions]
contributes:
  commands:
    - name: context
      rank: 100
      description: Show what the next request contains, and how many tokens each part uses.
      examples: [sleepycode context --json]
