id: threads
apiVersion: 1
description: Stores each thread as an append-only log.
main: index.ts
requires: [locks]
provides: [threads]
