id: git-tools
apiVersion: 1
description: The agent's git tools.
main: index.ts
requires: [git, paths]
uses: [shell]
readsSettings: [sandbox]
contributes:
  toolGroups:
    - { name: git, description: "Git status, diff, log, commit, branch and push" }
  tools:
    - name: git_status
      icon: source-control
      group: git
      description: Show the branch, and the staged, changed and untracked files.
      readOnly: true
      input: { type: object, properties: {} }
    - name: git_diff
      icon: source-control
      view: { type: diff }
      group: git
      description: Show unstaged changes, staged changes, or all changes since a commit.
      readOnly: true
      input:
        type: object
        properties:
          staged: { type: boolean }
          ref: { type: string, description: "A commit, or a range such as main...HEAD" }
          path: { type: string }
    - name: git_log
      icon: source-control
      group: git
      description: Show recent commits.
      readOnly: true
      input:
        type: object
        properties:
          limit: { type: integer, minimum: 1, maximum: 500 }
          ref: { type: string, description: A branch or range }
          path: { type: string }
    - name: git_commit
      icon: source-control
      group: git
      description: Commit the given files, and no others. Without files, commit what is staged.
      input:
        type: object
        required: [message]
        properties:
          message: { type: string, minLength: 1 }
          files: { type: array, items: { type: string }, description: Files or folders }
    - name: git_branch
      icon: source-control
      group: git
      description: List branches, create one and switch to it, or switch.
      input:
        type: object
        properties:
          action: { enum: [list, create, switch] }
          name: { type: string }
          from: { type: string, description: Where a new branch starts }
    - name: git_push
      icon: source-control
      group: git
      description: Push a branch, by default the current one. Never force-pushes.
      input:
        type: object
        properties:
          remote: { type: string }
          branch: { type: string }
