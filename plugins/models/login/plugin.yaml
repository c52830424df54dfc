id: login
apiVersion: 1
description: Connects and disconnects models, with any method that a provider offers.
main: index.ts
provides: [provider-states]
uses: [models, secrets]
readsSettings: [model, modelOutsideVscode]
points:
  logins:
    description: A way to connect a model.
    schema: ../../../schemas/login.schema.json
    code: true
    dataKey: endpoint
contributes:
  commands:
    - name: login
      title: Connect a Model
      description: Connect a model, or replace the key of a provider.
      surfaces: [cli, slash, palette]
      arguments:
        - { name: method }
      options:
        - { name: url, placeholder: URL, description: "The base URL of an endpoint, or the address of a GGUF model." }
        - { name: file, placeholder: PATH, description: A GGUF model that you already have. }
        - { name: name, placeholder: NAME, description: A name for the endpoint. }
        - { name: key-variable, placeholder: NAME, description: The environment variable that contains the key. }
      examples:
        - sleepycode login
        - sleepycode login deepseek
        - sleepycode login local
        - sleepycode login endpoint --url http://localhost:11434/v1 --model qwen3:8b
    - name: logout
      title: Disconnect a Model
      description: Disconnect a provider and delete its saved key.
      surfaces: [cli, slash, palette]
      arguments:
        - { name: provider }
      examples: [sleepycode logout anthropic]
