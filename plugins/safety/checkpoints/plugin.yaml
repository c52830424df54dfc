id: checkpoints
apiVersion: 1
description: Records what the agent changes, and takes it back
main: index.ts
requires: [files]
provides: [changes]
uses: [git]
settings:
  checkpointMaxFileBytes:
    description: The largest file, in bytes, whose changes by a command can be undone.
    type: integer
    minimum: 1
    default: 10485760
    x-keep: true
  checkpointStorageBytes:
    description: How many bytes of file copies are kept for undo, in all. The oldest go first.
    type: integer
    minimum: 1
    default: 1073741824
    x-keep: true
contributes:
  toolStages:
    - name: checkpoints
      order: -100
      description: Records the files that an edit changes.
      effects: [file.write, file.delete]
    - name: command-checkpoints
      order: -100
      description: Records the files that a command or another tool changes, and asks first if it cannot.
      effects: [command, other]
      beforeStart: true
