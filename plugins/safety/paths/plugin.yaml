id: paths
apiVersion: 1
description: The workspace boundary, and the files inside it that are closed to tools.
main: index.ts
provides: [paths]
optional: [git]
settings:
  pathDenylist:
    description: Files that are closed to tools, written as in .sleepycodeignore. A pattern cannot start with "!".
    type: array
    items: { type: string, pattern: "^[^!]" }
    default: []
    x-stricter: more
contributes:
  fileKinds:
    - { name: ignore-file, point: policySettings, patterns: [./.sleepycodeignore] }
