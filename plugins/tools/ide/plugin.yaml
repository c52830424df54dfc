id: ide
apiVersion: 1
description: Gives the agent diagnostics, navigation and refactorings from language servers.
main: index.ts
uses: [files, languages, paths]
readsSettings: [maxSearchResults]
contributes:
  toolConditions:
    - { name: ide, description: There is a language server for the project. }
  tools:
    - name: ide_diagnostics
      icon: warning
      view: { type: files }
      group: ide
      description: Check files for errors and warnings. Without paths, check the changed or open files.
      readOnly: true
      input:
        type: object
        properties:
          paths: { type: array, items: { type: string }, maxItems: 20 }
    - name: ide_usages
      icon: search
      view: { type: files }
      group: ide
      description: Find every use of a symbol.
      readOnly: true
      input:
        type: object
        required: [path, symbol]
        properties:
          path: &file { type: string, description: A file in which the symbol appears }
          symbol: &symbol { type: string, minLength: 1 }
          line:
            &line { type: integer, minimum: 1, description: "The line in that file, if the name has several meanings" }
    - name: ide_definition
      icon: search
      group: ide
      description: Show where a symbol is defined, with its type and documentation.
      readOnly: true
      input: { type: object, required: [path, symbol], properties: { path: *file, symbol: *symbol, line: *line } }
    - name: ide_symbols
      icon: search
      group: ide
      description: Outline a file, or with query search the project's symbols.
      readOnly: true
      input:
        type: object
        properties:
          path: { type: string, description: "With query, any file in the language to search" }
          query: { type: string }
    - name: ide_rename
      icon: lightbulb
      group: ide
      description: Rename a symbol in every file that uses it.
      input:
        type: object
        required: [path, symbol, new_name]
        properties: { path: *file, symbol: *symbol, line: *line, new_name: { type: string, minLength: 1 } }
    - name: ide_code_actions
      icon: lightbulb
      group: ide
      description: List the quick fixes and refactorings for some lines. Pass apply to perform one.
      input:
        type: object
        required: [path, line]
        properties:
          path: { type: string }
          line: { type: integer, minimum: 1 }
          end_line: { type: integer, minimum: 1 }
          apply: { type: string, description: A listed title }
