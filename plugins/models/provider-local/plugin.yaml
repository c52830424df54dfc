id: provider-local
apiVersion: 1
description: Runs a GGUF model in this process. The runtime and the model are fetched when you ask for them.
main: index.ts
requires: [model-facts]
uses: [http, locks]
readsSettings: [maxOutputTokens, minP, presencePenalty, repetitionPenalty, temperature, topK, topP]
settings:
  localModels:
    description: GGUF files by name, as absolute paths. Their models are called local/NAME.
    type: object
    default: {}
    additionalProperties: { type: string }
    x-scope: user
  localModelUrl:
    description: The GGUF model that "login local" offers to download.
    type: string
    pattern: "^https?://"
    default: https://huggingface.co/Qwen/Qwen3-4B-GGUF/resolve/main/Qwen3-4B-Q4_K_M.gguf
    x-scope: user
  localRuntimeRegistry:
    description: The npm registry from which node-llama-cpp is fetched. By default, the one that npm is set to use.
    type: string
    pattern: "^https?://"
    x-scope: user
  localContextWindow:
    description: The largest window, in tokens, that a local model is given. A larger one takes more memory.
    type: integer
    minimum: 1024
    default: 16384
    x-scope: user
  localThreads:
    description: The processor threads that a local model may use. 0 is one for each core.
    type: integer
    minimum: 0
    default: 0
    x-scope: user
contributes:
  providers:
    - name: local
      description: A GGUF model that runs on this machine.
      order: 90
      models: ["*.gguf"]
  logins:
    - name: local
      title: A model on this machine
      description: No account and no key. It is downloaded once, or you give a GGUF file.
      order: 200
