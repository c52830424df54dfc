id: memory
apiVersion: 1
description: Keeps notes in .sleepycode/memory.md, which is sent with every later request.
main: index.ts
requires: [paths, files]
contributes:
  tools:
    - name: remember
      icon: bookmark
      description: Save a long-term project fact or user preference for later conversations. replaces drops an outdated note.
      input:
        type: object
        required: [note]
        properties:
          note: { type: string }
          replaces: { type: string }
  commands:
    - name: memory
      title: Open Project Memory
      description: Show the project's memory.
      surfaces: [cli, slash, palette]
      examples: [sleepycode memory --dir ../app]
