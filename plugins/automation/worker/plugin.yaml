id: worker
apiVersion: 1
description: Runs one thread in a process of its own, with no front end.
main: index.ts
scope: host
hosts: [cli]
requires: [locks]
provides: [worker]
uses: [models, sessions]
optional: [policy]
