id: web-client
apiVersion: 1
description: Serves your runs to a phone's browser.
main: index.ts
scope: host
provides: [web-client]
settings:
  webClientUrl:
    description: The address at which your other devices reach the "web" command, such as that of a proxy.
    type: string
    pattern: "^(https?://[^\\s?#@]+)?$"
    default: ""
    x-scope: user
