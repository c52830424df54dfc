id: provider-endpoints
apiVersion: 1
description: Models at OPENAI_BASE_URL and at any number of named OpenAI-compatible endpoints.
main: index.ts
requires: [chat-client, secrets, http]
readsSettings: [model]
settings:
  baseUrl:
    description: An OpenAI-compatible server that is used for every model id with no provider prefix. Its key is OPENAI_API_KEY.
    type: string
    x-env: OPENAI_BASE_URL
    x-scope: user
  endpoints:
    description: OpenAI-compatible servers by name. Their models are called name/id.
    type: object
    default: {}
    x-scope: user
    propertyNames: { pattern: "^[A-Za-z0-9]+([._-][A-Za-z0-9]+)*$" }
    additionalProperties:
      title: EndpointSettings
      type: object
      required: [baseUrl]
      additionalProperties: false
      properties:
        baseUrl: { description: "The address before /chat/completions.", type: string }
        keyVariable:
          {
            description: The environment variable that contains the key. By default the key saved at sign-in is used.,
            type: string,
          }
        keyHeader:
          { description: "The header that carries the key instead of Authorization, such as api-key.", type: string }
        headers:
          description: Extra headers. ${NAME} in a value is replaced with that environment variable.
          type: object
          additionalProperties: { type: string }
        extraModels:
          {
            description: Model ids to list in addition to the ones that the server reports.,
            type: array,
            items: { type: string },
          }
        fallbackModels:
          { description: Model ids to list when the server reports none., type: array, items: { type: string } }
        contextWindow: { description: The context window of its models in tokens., type: integer, minimum: 1 }
        omitsFinishReason:
          {
            description: "Treat [DONE] as the end of an answer, for a server that never sends a finish reason.",
            type: boolean,
          }
contributes:
  providers:
    - name: custom
      description: The OpenAI-compatible server at OPENAI_BASE_URL.
      order: 100
      keyVariables: [OPENAI_API_KEY]
      catchAll: true
      namedBy: endpoints
  logins:
    - name: endpoint
      title: An OpenAI-compatible server
      description: Ollama, llama.cpp, LM Studio, vLLM, LiteLLM, OpenRouter and others.
      order: 100
