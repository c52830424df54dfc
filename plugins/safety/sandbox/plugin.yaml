id: sandbox
apiVersion: 1
description: Confines commands with bubblewrap on Linux and Seatbelt on macOS, when the sandbox setting is on.
main: index.ts
provides: [sandbox]
uses: [paths]
settings:
  sandbox:
    description: Confine commands to writing the workspace and temporary folders, and to the hosts in sandboxHosts.
    type: boolean
    default: false
    x-stricter: true
    x-if-untrusted: { sandboxAutoApprove: false }
  sandboxHosts:
    description: The hosts that sandboxed commands may reach, such as example.com, *.example.com or localhost:8080.
    type: array
    items: { type: string, pattern: '^(\*\.)?[A-Za-z0-9.-]+(:\d+)?$' }
    default: []
    x-stricter: fewer
  sandboxWritable:
    description: Further folders that sandboxed commands may write, such as ~/.npm.
    type: array
    items: { type: string, minLength: 1 }
    default: []
    x-stricter: fewer
  sandboxAutoApprove:
    description: Sandboxed commands run unasked, up to risk R3.
    type: boolean
    default: true
    x-stricter: false
contributes:
  launchWrappers:
    - { name: sandbox, description: Starts the command inside the sandbox., order: 100 }
  healthChecks:
    - { name: sandbox }
