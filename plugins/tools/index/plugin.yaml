id: index
apiVersion: 1
description: Indexes the workspace's files, symbols and imports, and finds the ones that match a request.
main: index.ts
provides: [code-index]
uses: [file-list, file-views, grammars, models, paths]
optional: [git, redaction]
settings:
  repoIndex:
    description: Index the workspace's files and symbols, for search and for the file hints that are sent with each message.
    type: boolean
    default: true
    x-stricter: false
  indexContextTokens:
    description: The maximum number of tokens of matching paths and symbols to send with a message. 0 sends none.
    type: integer
    minimum: 0
    default: 400
  indexMaxFiles:
    description: The maximum number of files to index. Source files are indexed first.
    type: integer
    minimum: 1
    maximum: 200000
    default: 100000
  embeddingModel:
    description: An embedding model on one of your endpoints, such as ollama/nomic-embed-text, for semantic search.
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
      description: Find definitions by name, partial name or Class.method. Other words find the best matching files.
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
      description: Find the files and symbols that match some words.
      arguments: [{ name: words, required: true, rest: true }]
      options:
        - { name: limit, placeholder: N, description: "The maximum number of files. The default is 10." }
      examples: [sleepycode index search retry failed uploads]
    - name: index info
      description: Show what the index contains.
      examples: [sleepycode index info]
    - name: index rebuild
      title: Rebuild Code Index
      description: Delete the index and read every file again.
      surfaces: [cli, slash, palette]
      examples: [sleepycode index rebuild]
    - name: reindex
      description: Rebuild the index.
      surfaces: [slash]
    - name: noindex
      description: Send a message without file hints from the index.
      surfaces: [slash]
      arguments: [{ name: message, required: true, rest: true }]
