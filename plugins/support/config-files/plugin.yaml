id: config-files
apiVersion: 1
description: Edits the YAML files of agents, tasks and hooks in place.
main: index.ts
provides: [config-files]
