id: paths
apiVersion: 1
description: Keeps file tools inside the workspace, and away from protected files.
main: index.ts
provides: [paths]
optional: [git]
settings:
  pathDenylist:
    description: Protected files that tools cannot open, as .sleepycodeignore patterns. A pattern cannot start with "!".
    type: array
    items: { type: string, pattern: "^[^!]" }
    default: []
    x-stricter: more
contributes:
  fileKinds:
    - { name: ignore-file, point: policySettings, patterns: [./.sleepycodeignore] }
