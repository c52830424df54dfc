id: request-log
apiVersion: 1
description: Writes each model request and its outcome to a log, with secrets removed.
main: index.ts
optional: [secrets]
settings:
  requestLogs:
    description: Write every model request and its outcome to logs/requests-DATE.jsonl in the SleepyCode home folder.
    type: boolean
    default: false
    x-env: SLEEPYCODE_REQUEST_LOGS
    x-stricter: false
contributes:
  modelMiddleware:
    - { name: request-log, order: 90, description: Logs each attempt as the provider gets it. }
  commands:
    - name: requests list
      description: List the newest model requests in the request log.
      examples: [sleepycode requests list --json]
    - name: requests show
      description: Print one logged request with its outcome.
      arguments: [{ name: id, required: true }]
      examples: ["sleepycode requests show 2027-01-31:0"]
