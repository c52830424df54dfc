id: user-commands
apiVersion: 1
description: Runs a command that the user types after "!", and prepares its output for the model.
main: index.ts
requires: [shell]
provides: [user-commands]
optional: [redaction]
readsSettings: [toolOutputMaxChars]
