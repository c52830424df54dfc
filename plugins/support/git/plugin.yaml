id: git
apiVersion: 1
description: Runs git for other plugins.
main: index.ts
provides: [git]
