id: index
apiVersion: 1
description: Knows the workspace's files, symbols and imports, and finds those that fit a request
main: index.ts
provides: [code-index]
uses: [file-list, file-views, grammars, models, paths]
optional: [git, redaction]
settings:
  repoIndex:
    description: Index the workspace's files and symbols, for search and for the hints that go with a message.
    type: boolean
    default: true
    x-stricter: false
  indexContextTokens:
    description: The most tokens of matching paths and symbols that go with a message. 0 sends none.
    type: integer
    minimum: 0
    default: 400
  indexMaxFiles:
    description: The most files that are indexed. Source files are taken first.
    type: integer
    minimum: 1
    maximum: 200000
    default: 100000
  embeddingModel:
    description: An embedding model on one of your endpoints, such as ollama/nomic-embed-text, for search by meaning.
    type: string
    x-scope: user
contributes:
  runHooks:
    - { name: index, order: 20 }
  attachmentKinds:
    - { name: symbol, description: "A function, class or type", icon: symbol-method, takesValue: true, order: -1 }
  toolGroups:
    - { name: index, description: "Find symbols, outline a file, summarise the workspace" }
  tools:
    - name: search_symbols
      icon: search
      group: index
      description: Find definitions by name, part of one or Class.method. Other words find the files that fit them best.
      readOnly: true
      input:
        type: object
        required: [query]
        properties:
          query: { type: string, minLength: 1 }
          limit: { type: integer, minimum: 1, maximum: 100 }
    - name: file_outline
      icon: list-tree
      group: index
      description: List a source file's imports and definitions, with their lines.
      readOnly: true
      input: { type: object, required: [path], properties: { path: { type: string } } }
    - name: workspace_summary
      icon: list-tree
      group: index
      description: Show the workspace's languages, frameworks, entry points, tests and main folders.
      readOnly: true
      input: { type: object, properties: {} }
  commands:
    - name: index search
      description: Find the files and symbols that fit some words
      arguments: [{ name: words, required: true, rest: true }]
      options:
        - { name: limit, placeholder: N, description: "The most files; 10 by default." }
      examples: [sleepycode index search retry failed uploads]
    - name: index info
      description: Show what the index holds
      examples: [sleepycode index info]
    - name: index rebuild
      title: Rebuild Code Index
      description: Forget the index and read every file again
      surfaces: [cli, slash, palette]
      examples: [sleepycode index rebuild]
    - name: reindex
      description: Rebuild the index
      surfaces: [slash]
    - name: noindex
      description: Send a message without paths from the index
      surfaces: [slash]
      arguments: [{ name: message, required: true, rest: true }]
