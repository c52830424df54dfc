id: model-repair
apiVersion: 1
description: Retries, falls back, reads calls and reasoning written as text, watches the window, and stops a model that loops.
main: index.ts
requires: [models, model-facts]
optional: [prices]
settings:
  maxRetries:
    description: How many times a request is sent again after a cut or stalled stream, a 429 or a 5xx.
    type: integer
    minimum: 0
    default: 5
  firstOutputTimeoutSeconds:
    description: How long a model may take to start answering. It doubles after each stall; 0 is no limit.
    type: number
    minimum: 0
    default: 600
  stallTimeoutSeconds:
    description: How long a model may be silent in the middle of an answer. It doubles after each stall; 0 is no limit.
    type: number
    minimum: 0
    default: 120
  fallbackModel:
    description: The model that takes over for the rest of a run when retries do not get through.
    type: string
    x-flags:
      - { name: fallback-model, placeholder: ID }
    x-keep: true
  repeatLimit:
    description: After this many identical calls with the same result the model is warned, and two later it is stopped. 0 is off.
    type: integer
    minimum: 0
    default: 5
    x-stricter: lower
contributes:
  modelMiddleware:
    - { name: fallback, order: 20, description: Moves to the fallback model in an outage. }
    - { name: window, order: 30, description: Learns the context window and notices dropped messages. }
    - { name: retry, order: 50, description: Sends a failed or stalled request again. }
    - { name: images, order: 55, description: Leaves out the images that a model refuses. }
    - {
        name: text-repair,
        order: 60,
        description: "Reads think tags, calls written as text, and nearly-JSON arguments.",
      }
  runHooks:
    - { name: loop-guard, description: "Warns, then stops, a model that repeats one call." }
