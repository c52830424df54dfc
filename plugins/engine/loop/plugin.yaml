id: loop
apiVersion: 1
description: Asks the model, runs its calls, and repeats until it answers
main: index.ts
requires: [models, requests, toolbox]
provides: [loop]
settings:
  maxSteps:
    description: The most requests in one run, after which it pauses and can be continued. 0 is no limit.
    type: integer
    minimum: 0
    default: 200
    x-stricter: lower
    x-env: SLEEPYCODE_MAX_STEPS
    x-flags: [{ name: max-steps, placeholder: N }]
