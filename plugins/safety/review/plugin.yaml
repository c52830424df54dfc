id: review
apiVersion: 1
description: Commands to show, undo, stage and commit the agent's changes.
main: index.ts
requires: [changes, paths]
optional: [commit-messages]
contributes:
  commands:
    - name: undo
      rank: 70
      title: Undo Last Turn
      description: Undo the agent's changes from the last turn, and keep your own.
      surfaces: [cli, slash, palette]
      options:
        - &turn { name: turn, placeholder: N, description: 'A turn number from the history, or "all".' }
        - &step {
            name: step,
            placeholder: N,
            description: 'A step number from the history, or "last". A step is one tool call.',
          }
        - &file { name: file, placeholder: PATH, description: Only this file or folder. }
        - &hunk {
            name: hunk,
            placeholder: ID,
            description: "Only this hunk of the file. The diff shows the ID of each hunk.",
          }
        - &pending { name: pending, description: "The changes that wait for review, from all turns." }
        - { name: onward, description: Also undo all later changes. }
        - { name: rewind, description: Also rewind the conversation. }
      examples:
        [
          sleepycode undo,
          sleepycode undo --step last,
          sleepycode undo --turn 2 --rewind,
          sleepycode undo --file src/app.ts,
        ]
    - name: redo
      title: Redo
      description: Restore the changes that the last undo removed.
      surfaces: [cli, slash, palette]
      options: [*turn, *step, *file, { name: onward, description: Also restore all later changes. }]
      examples: [sleepycode redo --turn 2]
    - name: revert
      description: Undo all of the thread's changes to one file.
      arguments: [{ name: file, required: true }]
      options: [*turn, *step]
      examples: [sleepycode revert src/app.ts]
    - name: diff
      rank: 60
      description: Show what the agent changed in the last turn.
      options: [*turn, *step, *file, *pending, { name: stat, description: Show only the list of files. }]
      examples: [sleepycode diff, sleepycode diff --turn all --stat]
    - name: history
      description: List the thread's turns and steps, with the files that each one changed.
      examples: [sleepycode history --thread ID]
    - name: rewind
      title: Undo History
      description: Pick a turn or step to go back to.
      surfaces: [slash, palette]
    - name: keep
      description: Mark the last turn's changes as reviewed.
      options: [*turn, *step, *file, *hunk, *pending]
      examples: [sleepycode keep --file src/app.ts, sleepycode keep --pending]
    - name: stage
      title: Stage the Agent's Changes
      description: Stage the thread's changes, unless they are mixed with yours.
      surfaces: [cli, slash, palette]
      options: [*turn, *file]
      examples: [sleepycode stage --turn 2]
    - name: commit
      rank: 80
      title: Commit the Agent's Changes
      description: Commit the thread's changes, unless they are mixed with yours.
      surfaces: [cli, slash, palette]
      options:
        [
          { name: message, placeholder: TEXT, description: "The commit message. Without it, the model drafts one." },
          *turn,
          *file,
        ]
      examples: [sleepycode commit, 'sleepycode commit --message "Fix the sum"']
