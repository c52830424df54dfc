id: redaction
apiVersion: 1
description: Removes secrets from what tools return, show and store.
main: index.ts
scope: run
provides: [redaction]
optional: [secrets]
contributes:
  outputFilters:
    - { name: secrets, description: Replaces known secret values and well-known kinds of key. }
  toolGuards:
    - { name: secrets, description: Keeps the placeholder from being written over a secret. }
