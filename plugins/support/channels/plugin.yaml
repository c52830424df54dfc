id: channels
apiVersion: 1
description: Connects your SleepyCode processes, so that any of them can follow and steer a run.
main: index.ts
scope: host
provides: [channels]
