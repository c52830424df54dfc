id: locks
apiVersion: 1
description: Locks shared by the processes that use the same SleepyCode home folder.
main: index.ts
scope: host
provides: [locks]
