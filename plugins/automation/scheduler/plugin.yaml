id: scheduler
apiVersion: 1
description: Runs tasks on a schedule, each in a worktree, and keeps an inbox of their results.
main: index.ts
requires: [locks]
provides: [tasks]
uses: [agents, config-files, files, git, models, paths, policy, sandbox, secrets, sessions, shell, threads, worktrees]
optional:
  [
    background,
    background-tasks,
    changes,
    commit-messages,
    live-reload,
    notifier,
    permission-rules,
    profiles,
    redaction,
    spending,
  ]
readsSettings:
  [agent, approvalMode, maxCost, maxSteps, permissions, sandbox, sandboxAutoApprove, trustedCommands, worktrees]
points:
  tasks:
    description: A scheduled task
    schema: ../../../schemas/task.schema.json
    runs: [setup, when]
settings:
  tasksHooks:
    description: Run scheduled tasks when they are due.
    type: boolean
    default: true
    x-stricter: false
  maxConcurrentTasks:
    description: How many of a folder's scheduled tasks one process runs at the same time.
    type: integer
    minimum: 1
    default: 2
    x-stricter: lower
  taskFailureLimit:
    description: A task is paused after this many runs in a row have failed or reached a limit.
    type: integer
    minimum: 1
    default: 3
    x-stricter: lower
contributes:
  fileKinds:
    - { name: task-yaml, point: tasks, patterns: ["tasks/*.yml", "tasks/*.yaml"], format: yaml, runnable: true }
  runOwners:
    - {
        name: task,
        description: "Continues a task's run with its own permissions and limits, then checks and saves its work.",
      }
  healthChecks:
    - { name: tasks }
  toolGroups:
    - { name: tasks, description: schedule work }
  tools:
    - name: schedule_task
      icon: calendar
      group: tasks
      description: Write or replace a scheduled task. Load the write-task skill first. The user is always asked.
      input:
        type: object
        required: [name, yaml]
        properties:
          name: { type: string, pattern: '^\w[\w-]{0,59}$' }
          yaml:
            {
              type: string,
              description: "The task file: prompt; one of cron, every, at; timezone; approval; trustedCommands; check",
            }
  commands:
    - name: tasks list
      description: Show each task's schedule and its next three run times.
      examples: [sleepycode tasks list --json]
    - name: tasks new
      title: New Scheduled Task
      description: Write a task file. Without a prompt or a template, the task is disabled.
      surfaces: [cli, slash, palette]
      arguments: [{ name: name }, { name: prompt, rest: true }]
      options:
        - { name: cron, placeholder: LINE, description: "The schedule; 03:00 on weekdays by default." }
        - { name: template, placeholder: ID, description: "Start from a common job, such as fix-tests." }
      examples: ['sleepycode tasks new lint "Fix the lint warnings" --cron "0 3 * * *"']
    - name: tasks run
      description: Run a task now.
      arguments: [&task { name: name, required: true }]
      examples: [sleepycode tasks run lint]
    - name: tasks test
      description: Run a task's setup and check without a model, and show what would make it fail.
      arguments: [*task]
      examples: [sleepycode tasks test lint]
    - name: tasks status
      description: Show what runs this folder's tasks.
      examples: [sleepycode tasks status]
    - name: tasks remove
      description: Delete a task's file.
      arguments: [*task]
      examples: [sleepycode tasks remove lint]
    - name: tasks tick
      description: Run the tasks that are due, then exit. Without --dir, this covers every trusted folder.
      surfaces: [cli]
      examples: [sleepycode tasks tick]
    - name: tasks daemon
      description: Run tasks when they are due. Without --dir, this covers every trusted folder.
      surfaces: [cli]
      examples: [sleepycode tasks daemon]
    - name: tasks history
      description: Show past runs, with outcome, cost and branch.
      arguments: [{ name: name }]
      examples: [sleepycode tasks history lint]
    - name: tasks inbox
      description: Show the runs that need your review or approval.
      examples: [sleepycode tasks inbox]
    - name: tasks show
      description: Show one run with its check and diff. A task's name selects its newest run in the inbox.
      arguments: [&run { name: run, required: true }]
      examples: [sleepycode tasks show lint]
    - name: tasks merge
      description: Merge a run's branch into yours.
      arguments: [*run]
      options: [{ name: commit, placeholder: ID, description: Merge only if the run is still at this commit. }]
      examples: [sleepycode tasks merge lint]
    - name: tasks discard
      description: Delete a run's branch, and remove the run from the inbox.
      arguments: [*run]
      examples: [sleepycode tasks discard lint]
    - name: tasks continue
      description: Continue a run that stopped, or send it another prompt.
      arguments: [*run, { name: prompt, rest: true }]
      examples: ['sleepycode tasks continue lint "Update the changelog too"']
    - name: tasks approve
      description: Approve a run's waiting request, and continue the run.
      arguments: [*run]
      options:
        - &call { name: call, placeholder: ID, description: Answer only if this tool call is still the one that waits. }
        - { name: always, description: Also remember the rule that the request offers for this project. }
        - { name: read-only, description: Also allow all read-only commands in this project. }
      examples: [sleepycode tasks approve lint, sleepycode tasks approve lint --always]
    - name: tasks reject
      description: Reject a run's waiting request, and continue the run.
      arguments: [*run, { name: note, rest: true }]
      options: [*call]
      examples: ['sleepycode tasks reject lint "Leave the lockfile alone"']
    - name: tasks pause
      description: Stop a task from running on its schedule.
      arguments: [*task]
      examples: [sleepycode tasks pause lint]
    - name: tasks resume
      description: Resume a paused task, starting from now.
      arguments: [*task]
      examples: [sleepycode tasks resume lint]
