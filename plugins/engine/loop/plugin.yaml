id: loop
apiVersion: 1
description: Asks the model, runs its calls, and repeats until it answers.
main: index.ts
requires: [models, requests, toolbox]
provides: [loop]
settings:
  maxSteps:
    description: The maximum number of model requests in one run. The run then pauses, and you can continue it. 0 means no limit.
    type: integer
    minimum: 0
    default: 200
    x-stricter: lower
    x-env: SLEEPYCODE_MAX_STEPS
    x-flags: [{ name: max-steps, placeholder: N }]
