id: model-failures
apiVersion: 1
description: Turns any provider's failure into an error that explains the cause and what to do next.
main: index.ts
scope: host
provides: [model-failures]
