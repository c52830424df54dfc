id: files
apiVersion: 1
description: Reads, writes, edits, moves, deletes and lists the workspace's files.
main: index.ts
requires: [paths]
provides: [files, file-views]
optional: [editor-buffers, git, redaction]
readsSettings: [toolOutputMaxChars]
settings:
  maxReadBytes:
    description: The largest file, in bytes, that file tools will open.
    type: integer
    minimum: 1
    default: 10485760
    x-stricter: lower
contributes:
  tools:
    - name: read_file
      icon: file
      view: { type: code }
      description: Read a text file, PDF or notebook, with line numbers, or view an image.
      readOnly: true
      input:
        type: object
        required: [path]
        properties:
          path: { type: string }
          offset: { type: integer, description: "First line, from 1" }
          limit: { type: integer, description: Number of lines }
          column: { type: integer, description: To continue a long line }
    - name: write_file
      icon: edit
      description: Create a file or replace all of it. Prefer an edit for changes.
      input:
        type: object
        required: [path, content]
        properties:
          path: { type: string }
          content: { type: string }
    - name: edit_file
      icon: edit
      description: Replace old_string, which must match one place in the file. Leave out line numbers. For several changes in a file, use edits.
      input:
        type: object
        required: [path]
        properties:
          path: { type: string }
          old_string: { type: string }
          new_string: { type: string }
          replace_all: { type: boolean }
          edits:
            type: array
            items:
              type: object
              required: [old_string, new_string]
              properties:
                old_string: { type: string }
                new_string: { type: string }
                replace_all: { type: boolean }
    - name: apply_patch
      icon: edit
      replaces: edit_file
      description: |-
        Change one or more files, all or nothing. Give about 3 lines of context, without line numbers.
        *** Begin Patch
        *** Update File: path
        *** Move to: optional new path
        @@ optional line above, such as the function's first
         context
        -old
        +new
        *** Add File: path
        +line
        *** Delete File: path
        *** End Patch
      input:
        type: object
        required: [input]
        properties:
          input: { type: string, description: The whole patch }
    - name: delete_file
      icon: trash
      description: Delete one file.
      input:
        type: object
        required: [path]
        properties:
          path: { type: string }
    - name: move_file
      icon: arrow-right
      description: Move or rename a file or folder.
      input:
        type: object
        required: [from, to]
        properties:
          from: { type: string }
          to: { type: string }
    - name: list_directory
      icon: folder
      description: List a folder.
      readOnly: true
      input:
        type: object
        properties:
          path: { type: string }
          depth: { type: integer }
          offset: { type: integer }
