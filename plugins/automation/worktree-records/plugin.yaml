id: worktree-records
apiVersion: 1
description: Stores where each worktree came from, so that the original folder's settings and trust apply to it.
main: index.ts
scope: host
provides: [worktree-records]
contributes:
  workspaceOrigins:
    - { name: worktrees, folder: worktrees }
