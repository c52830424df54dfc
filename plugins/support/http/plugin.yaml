id: http
apiVersion: 1
description: Makes HTTP requests, through a proxy if one is set in the environment.
main: index.ts
scope: host
provides: [http]
