id: live-reload
apiVersion: 1
description: Reloads settings, plugins and users' files when they are saved.
main: index.ts
provides: [live-reload]
