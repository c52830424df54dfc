id: runs
apiVersion: 1
description: Lists the runs of all folders, and joins, steers or stops one.
main: index.ts
scope: host
provides: [run-list]
uses: [threads]
optional: [tasks, worktree-records, worktrees]
