id: locks
apiVersion: 1
description: Locks between the processes that share a home
main: index.ts
scope: host
provides: [locks]
