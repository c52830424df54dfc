id: model-failures
apiVersion: 1
description: Turns any provider's failure into an error that names its cause and the next action.
main: index.ts
scope: host
provides: [model-failures]
