id: search
apiVersion: 1
description: Finds files by name and text by pattern, with ripgrep.
main: index.ts
requires: [paths]
provides: [file-list]
optional: [file-views]
readsSettings: [toolOutputMaxChars]
settings:
  maxSearchResults:
    description: The maximum number of files or matching lines that one search returns.
    type: integer
    minimum: 1
    default: 100
contributes:
  tools:
    - name: search_files
      icon: search
      view: { type: files }
      description: Find files by glob, such as src/**/*.ts, or by part of their path.
      readOnly: true
      input:
        type: object
        required: [pattern]
        properties:
          pattern: { type: string }
          path: { type: string }
    - name: search_text
      icon: search
      view: { type: files }
      description: Search file contents with a ripgrep regex. Skips ignored folders unless path is in one.
      readOnly: true
      input:
        type: object
        required: [pattern]
        properties:
          pattern: { type: string }
          path: { type: string }
          glob: { type: string }
          ignore_case: { type: boolean }
          context: { type: integer, description: "Lines around each match, up to 20" }
