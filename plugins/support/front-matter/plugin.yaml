id: front-matter
apiVersion: 1
description: Reads Markdown files with YAML front matter, for skills, agents and commands.
main: index.ts
scope: host
provides: [front-matter]
