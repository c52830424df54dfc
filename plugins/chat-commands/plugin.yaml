id: chat-commands
apiVersion: 1
description: Commands that start, show and go on with threads, and choose the agent and approval mode.
main: index.ts
contributes:
  commands:
    - name: threads list
      description: List this folder's threads, newest first.
      options: [{ name: limit, placeholder: N, description: Show only this many. }]
      examples: [sleepycode threads list --limit 5]
    - name: threads show
      description: Print a thread, by default the last one.
      arguments: [{ name: id }]
      examples: [sleepycode threads show, sleepycode threads show ID --json]
    - name: threads open
      description: Switch to another thread.
      surfaces: [slash]
      arguments: [{ name: id }]
    - { name: new, description: Start a new thread., surfaces: [slash] }
    - { name: clear, description: "Start a new thread, as /new does. The old one is kept.", surfaces: [slash] }
    - { name: continue, description: Go on with an unfinished turn., surfaces: [slash] }
    - name: agent
      description: Choose the agent or chat mode.
      surfaces: [slash]
      arguments: [{ name: name }]
    - name: permissions
      description: "Show the rules, and choose the approval mode: ask, auto-edits or open."
      surfaces: [slash]
      arguments: [{ name: mode }]
    - { name: help, description: List the slash commands., surfaces: [slash] }
