id: task-export
apiVersion: 1
description: Has the system, GitHub Actions or Kubernetes run the scheduled tasks
main: index.ts
uses: [models, secrets, tasks]
contributes:
  commands:
    - name: tasks export
      description: Print what makes systemd, launchd, windows, github or kubernetes run the tasks. The last two take one task.
      surfaces: [cli]
      arguments: [{ name: target }, { name: task }]
      options:
        - { name: out, placeholder: FILE, description: Write it to this file. }
      examples:
        [
          sleepycode tasks export systemd,
          sleepycode tasks export github dependencies --out .github/workflows/dependencies.yml,
        ]
    - name: tasks enable
      title: Enable Background Tasks
      description: Install and start this system's service, so that tasks run with everything closed.
      surfaces: [cli, palette]
      examples: [sleepycode tasks enable]
    - name: tasks disable
      title: Disable Background Tasks
      description: Stop and remove that service.
      surfaces: [cli, palette]
      examples: [sleepycode tasks disable]
    - name: tasks credentials
      description: Show which model and keys a task would have in this environment.
      surfaces: [cli]
      examples: [sleepycode tasks credentials]
