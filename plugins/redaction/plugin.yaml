id: redaction
apiVersion: 1
description: Removes known secrets from what tools return, show and store.
main: index.ts
scope: run
provides: [redaction]
contributes:
  outputFilters:
    - { name: secrets, description: Replaces known secret values. }
