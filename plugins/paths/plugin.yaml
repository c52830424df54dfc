id: paths
apiVersion: 1
description: The workspace boundary, and the files inside it that are closed to tools.
main: index.ts
provides: [paths]
