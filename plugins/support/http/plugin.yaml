id: http
apiVersion: 1
description: Makes HTTP requests, through a proxy where the environment names one.
main: index.ts
scope: host
provides: [http]
