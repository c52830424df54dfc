id: web-client
apiVersion: 1
description: Serves your runs to a phone's browser.
main: index.ts
scope: host
provides: [web-client]
uses: [background, commands, locks, models, run-list, sessions, tasks, threads]
readsSettings: [assistantName]
settings:
  webClientUrl:
    description: The address at which your other devices reach the "web" command, such as that of a proxy.
    type: string
    pattern: "^(https?://[^\\s?#@]+)?$"
    default: ""
    x-scope: user
contributes:
  commands:
    - name: web
      description: Serve your runs to a phone's browser.
      surfaces: [cli]
      options:
        - { name: port, placeholder: N, description: "7533 by default. 0 picks a free port." }
        - { name: host, placeholder: HOST, description: "The address to listen on. 127.0.0.1 by default." }
        - { name: cert, placeholder: FILE, description: The certificate for HTTPS. }
        - { name: key, placeholder: FILE, description: Its private key. }
        - { name: allow-http, description: Serve other computers without HTTPS. }
      examples: [sleepycode web]
    - name: web tokens
      description: List or revoke the tokens of paired devices.
      surfaces: [cli]
      arguments: [{ name: list|revoke }, { name: id }]
      examples: [sleepycode web tokens list, sleepycode web tokens revoke all]
