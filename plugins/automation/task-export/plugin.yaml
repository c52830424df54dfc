id: task-export
apiVersion: 1
description: Lets the operating system, GitHub Actions or Kubernetes run the scheduled tasks.
main: index.ts
requires: [secrets, tasks]
provides: [background-tasks]
uses: [models]
contributes:
  commands:
    - name: tasks export
      description: Print a file that runs the tasks with systemd, launchd, windows, github or kubernetes. For the last two, choose one task.
      surfaces: [cli]
      arguments: [{ name: target }, { name: task }]
      options:
        - { name: out, placeholder: FILE, description: Write the output to this file. }
      examples:
        [
          sleepycode tasks export systemd,
          sleepycode tasks export github dependencies --out .github/workflows/dependencies.yml,
        ]
    - name: tasks enable
      title: Enable Background Tasks
      description: Install and start a system service, so that tasks run while SleepyCode is closed.
      surfaces: [cli, palette]
      examples: [sleepycode tasks enable]
    - name: tasks disable
      title: Disable Background Tasks
      description: Stop and remove the background service.
      surfaces: [cli, palette]
      examples: [sleepycode tasks disable]
    - name: tasks credentials
      description: Show which model and keys a task would have in this environment.
      surfaces: [cli]
      examples: [sleepycode tasks credentials]
