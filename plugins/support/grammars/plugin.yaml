id: grammars
apiVersion: 1
description: Parses commands and code with tree-sitter grammars.
main: index.ts
scope: host
provides: [grammars]
