id: cli
apiVersion: 1
description: The terminal client. Runs one task, a subcommand or a chat.
main: index.ts
scope: host
hosts: [cli]
provides: [terminal]
uses: [acp-server, agents, attachments, background, commands, models, sessions, user-commands]
optional: [code-index, live-reload, redaction, run-list, spending, tasks, team-plugins, threads]
readsSettings: [agent]
contributes:
  commands:
    - { name: exit, description: Exit SleepyCode., surfaces: [slash] }
    - { name: quit, description: The same as /exit., surfaces: [slash] }
    - { name: keys, description: List the keyboard shortcuts., surfaces: [slash] }
    - name: completion
      description: Print the Tab completion script for a shell.
      surfaces: [cli]
      arguments: [{ name: bash|zsh|fish|powershell, required: true, rest: true }]
      examples:
        - eval "$(sleepycode completion bash)"
        - eval "$(sleepycode completion zsh)"
        - sleepycode completion fish | source
        - sleepycode completion powershell | Out-String | Invoke-Expression
