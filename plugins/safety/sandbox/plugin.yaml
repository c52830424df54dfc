id: sandbox
apiVersion: 1
description: Runs commands in a sandbox (bubblewrap on Linux, Seatbelt on macOS) when the sandbox setting is on.
main: index.ts
provides: [sandbox]
uses: [paths]
settings:
  sandbox:
    description: Run commands in a sandbox. They can write only to the workspace and temporary folders, and connect only to the hosts in sandboxHosts.
    type: boolean
    default: false
    x-stricter: true
    x-if-untrusted: { sandboxAutoApprove: false }
  sandboxHosts:
    description: The hosts that sandboxed commands can connect to, such as example.com, *.example.com or localhost:8080.
    type: array
    items: { type: string, pattern: '^(\*\.)?[A-Za-z0-9.-]+(:\d+)?$' }
    default: []
    x-stricter: fewer
  sandboxWritable:
    description: Additional folders that sandboxed commands can write to, such as ~/.npm.
    type: array
    items: { type: string, minLength: 1 }
    default: []
    x-stricter: fewer
  sandboxAutoApprove:
    description: Run sandboxed commands without asking, except for destructive ones.
    type: boolean
    default: true
    x-stricter: false
contributes:
  launchWrappers:
    - { name: sandbox, description: Starts the command inside the sandbox., order: 100 }
  healthChecks:
    - { name: sandbox }
