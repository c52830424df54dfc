id: cli
apiVersion: 1
description: The terminal, for one task, a subcommand or a conversation.
main: index.ts
scope: host
hosts: [cli]
provides: [terminal]
uses: [acp-server, agents, attachments, commands, models, sessions]
optional: [code-index, live-reload, threads]
contributes:
  commands:
    - { name: exit, description: Leave SleepyCode., surfaces: [slash] }
    - { name: quit, description: The same as /exit., surfaces: [slash] }
    - { name: keys, description: List the keys of the terminal., surfaces: [slash] }
    - name: completion
      description: Print a shell's script for Tab completion.
      surfaces: [cli]
      arguments: [{ name: bash|zsh|fish|powershell, required: true, rest: true }]
      examples:
        - eval "$(sleepycode completion bash)"
        - eval "$(sleepycode completion zsh)"
        - sleepycode completion fish | source
        - sleepycode completion powershell | Out-String | Invoke-Expression
