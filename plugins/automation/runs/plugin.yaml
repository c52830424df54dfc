id: runs
apiVersion: 1
description: Lists the runs of all folders, and joins, steers or stops one.
main: index.ts
scope: host
provides: [run-list]
uses: [background, threads]
optional: [channels, tasks, worktree-records, worktrees]
contributes:
  commands:
    - name: runs
      description: List what is running, waiting or ready for review, in all folders.
      startsPrompts: true
    - name: runs dismiss
      description: Take a run that has ended off the list.
      arguments: [{ name: id, required: true }]
    - name: attach
      description: Join a run. It goes on when you leave.
      surfaces: [cli]
      arguments: [{ name: id }]
      actsOnRun: any
      startsPrompts: true
    - name: steer
      description: Send a message to the running agent, or answer its question.
      arguments: [{ name: text, required: true, rest: true }]
      actsOnRun: live
      startsPrompts: true
    - name: stop
      description: Stop a run.
      arguments: [{ name: id }]
      surfaces: [cli]
      actsOnRun: live
      startsPrompts: true
    - name: detach
      title: Continue in Background
      description: Continue the run in the background, so that you can close this window.
      surfaces: [slash]
