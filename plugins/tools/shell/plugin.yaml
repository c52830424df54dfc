id: shell
apiVersion: 1
description: Runs commands and background jobs with limits on time and output, and stops their child processes.
main: index.ts
provides: [shell]
uses: [paths, sandbox]
optional: [changes, redaction, secrets, toolbox]
readsSettings: [sandbox, toolOutputMaxChars, toolTimeoutSeconds]
points:
  launchWrappers:
    description: Changes how a model's command starts, as a sandbox does.
    schema: ../../../schemas/ordered.schema.json
    code: true
    restricts: [name]
contributes:
  promptSections:
    - { name: shell, description: Tells the model which shell it has., order: 20 }
  runHooks:
    - { name: jobs, order: 10, description: Tells the model when a background job ends. }
  commands:
    - name: background
      description: Move the running command to the background, so that the agent can continue.
      surfaces: [slash]
    - name: jobs list
      description: List the agent's background jobs.
      surfaces: [slash]
    - name: jobs stop
      description: Stop a background job by its number, or "all".
      surfaces: [slash]
      arguments: [{ name: job, required: true }]
  tools:
    - name: run_command
      icon: terminal
      description: Run a command in a new shell with no input. Set background for a server or long job.
      input:
        type: object
        required: [command]
        properties:
          command: { type: string }
          cwd: { type: string }
          timeout: { type: number, description: Seconds; 120 by default }
          background: { type: boolean }
          outside_sandbox: { type: string, description: "If a sandbox prevents the command: why it must run outside" }
    - name: shell_job
      icon: terminal
      view: { type: terminal }
      polls: true
      description: Get a background job's new output, or stop it.
      input:
        type: object
        required: [id]
        properties:
          id: { type: integer }
          wait: { type: number, description: Seconds to wait for its end }
          stop: { type: boolean }
