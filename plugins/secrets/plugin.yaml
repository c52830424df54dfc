id: secrets
apiVersion: 1
description: Finds keys in the environment, the front end's store, or an owner-only file.
main: index.ts
provides: [secrets]
