id: redaction
apiVersion: 1
description: Removes secrets from tool output before it is sent, shown or stored.
main: index.ts
scope: run
provides: [redaction]
optional: [secrets]
contributes:
  outputFilters:
    - { name: secrets, description: Replaces known secret values and common key formats. }
  toolGuards:
    - { name: secrets, description: Stops a tool from overwriting a secret with its placeholder. }
