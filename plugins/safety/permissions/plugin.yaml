id: permissions
apiVersion: 1
description: Decides which calls run, which ask first and which never run
main: index.ts
requires: [paths]
provides: [policy]
uses: [grammars, sandbox]
readsSettings: [approvalMode, sandboxAutoApprove]
settings:
  permissions:
    description: Tools that run unasked, always ask, or never run, by name. * matches any text.
    type: object
    additionalProperties: false
    default: {}
    properties:
      allow: { description: "Run unasked, up to risk R3.", type: array, items: { type: string }, x-stricter: fewer }
      ask: { description: Ask in every mode., type: array, items: { type: string }, x-stricter: more }
      deny: { description: Refused in every mode., type: array, items: { type: string }, x-stricter: more }
  approvalThreshold:
    description: "The lowest risk that asks: R0 reading, R1 the web, R2 edits, R3 commands, R4 destructive actions. Where an approval mode is set too, the stricter holds."
    type: string
    enum: [R0, R1, R2, R3, R4]
    x-stricter: first
    # A threshold replaces the default mode, but not a mode that is set. This sets the mode to what it already is.
    x-if-untrusted: { approvalMode: open }
  trustedCommands:
    description: Commands that run unasked, each given by its leading words. Every part of a compound command must be listed.
    type: array
    items: { type: string }
    default: []
    x-stricter: fewer
  commandDenylist:
    description: Commands that are refused in every mode, each given by its leading words.
    type: array
    items: { type: string }
    default: []
    x-stricter: more
  trustedHosts:
    description: Hosts that the web tools read unasked, private ones too. Each covers its subdomains.
    type: array
    items: { type: string }
    default: []
    x-stricter: fewer
  hostDenylist:
    description: Hosts that the web tools and the browser never reach. Each covers its subdomains.
    type: array
    items: { type: string }
    default: []
    x-stricter: more
contributes:
  toolStages:
    - name: consent
      order: 90
      description: Renews consent to a script when the user has approved its edit.
      effects: [file.write]
