id: permissions
apiVersion: 1
description: Decides which calls run, which ask first and which never run
main: index.ts
requires: [paths]
provides: [policy]
settings:
  permissions:
    description: Tools that run unasked, always ask, or never run, by name. * matches any text.
    type: object
    additionalProperties: false
    default: {}
    properties:
      allow: { description: "Run unasked, up to risk R3.", type: array, items: { type: string } }
      ask: { description: Ask in every mode., type: array, items: { type: string }, x-stricter: more }
      deny: { description: Refused in every mode., type: array, items: { type: string }, x-stricter: more }
