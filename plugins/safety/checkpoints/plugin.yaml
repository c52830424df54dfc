id: checkpoints
apiVersion: 1
description: Records the agent's changes so that you can undo them.
main: index.ts
requires: [files]
provides: [changes]
uses: [git, paths]
optional: [checkpoint-clock, editor-buffers, redaction]
settings:
  checkpointMaxFileBytes:
    description: The maximum file size, in bytes, for undoing changes that a command made.
    type: integer
    minimum: 1
    default: 10485760
    x-keep: true
  checkpointStorageBytes:
    description: The maximum total size, in bytes, of the file copies kept for undo. The oldest copies are deleted first.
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
