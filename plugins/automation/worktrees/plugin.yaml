id: worktrees
apiVersion: 1
description: Separate checkouts, each on its own branch, for work that must not disturb yours.
main: index.ts
requires: [git, locks, paths, worktree-records]
provides: [worktrees]
uses: [sessions, threads, user-commands]
settings:
  worktrees:
    description: Allow git worktrees, for you and for the agent's tools.
    type: boolean
    default: true
    x-stricter: false
contributes:
  toolGroups:
    - { name: worktrees, description: "Create, merge and remove git worktrees" }
  tools:
    - name: worktree_list
      icon: git-branch
      group: worktrees
      description: List the worktrees, with their folders and uncommitted changes.
      readOnly: true
      input: { type: object, properties: {} }
    - name: worktree_create
      icon: git-branch
      group: worktrees
      description: Create a separate checkout on a new branch. Work in it with run_command.
      input:
        type: object
        required: [name]
        properties:
          name: { type: string }
          from: { type: string, description: The commit to start at; HEAD by default }
    - name: worktree_merge
      icon: git-branch
      group: worktrees
      description: Merge a worktree's commits into the workspace's branch. On a conflict, nothing changes.
      input:
        type: object
        required: [name]
        properties:
          name: { type: string }
          message: { type: string, description: Commits any uncommitted changes first }
    - name: worktree_remove
      icon: git-branch
      group: worktrees
      description: Remove a worktree that has no uncommitted changes.
      input:
        type: object
        required: [name]
        properties:
          name: { type: string }
  commands:
    - name: worktrees list
      title: List Git Worktrees
      description: List this repository's SleepyCode worktrees.
      surfaces: [cli, slash, palette]
      examples: [sleepycode worktrees list --json]
    - name: worktrees new
      description: Create a worktree on a new branch.
      arguments: [&name { name: name, required: true }]
      options:
        - { name: branch, placeholder: NAME, description: "The new branch; sleepycode/NAME by default." }
        - { name: from, placeholder: COMMIT, description: "The commit to start from; HEAD by default." }
      examples: [sleepycode worktrees new upgrade]
    - name: worktrees run
      description: Run a task in a worktree, creating the worktree if needed.
      surfaces: [cli]
      arguments: [*name, { name: prompt, required: true, rest: true }]
      examples: ['sleepycode worktrees run upgrade "Move to React 19" --approval auto-edits']
    - { name: worktrees thread, description: Start a new thread in its own isolated checkout., surfaces: [slash] }
    - name: worktrees install
      description: Install a worktree's packages.
      arguments: [*name]
      examples: [sleepycode worktrees install upgrade]
    - name: worktrees diff
      description: Show what a worktree has committed.
      arguments: [*name]
      examples: [sleepycode worktrees diff upgrade]
    - name: worktrees merge
      description: Merge a worktree's branch into yours.
      arguments: [*name]
      options:
        [{ name: message, placeholder: TEXT, description: "Commit any uncommitted changes first, with this message." }]
      examples: ['sleepycode worktrees merge upgrade --message "Move to React 19"']
    - name: worktrees remove
      description: Remove a worktree that has no uncommitted changes.
      arguments: [*name]
      options: [{ name: discard, description: Also delete the work that is not merged. }]
      examples: [sleepycode worktrees remove upgrade]
