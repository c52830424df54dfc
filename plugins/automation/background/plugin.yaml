id: background
apiVersion: 1
description: Hands runs to worker processes, so that they outlive their window.
main: index.ts
provides: [background]
optional: [host-secrets, policy]
