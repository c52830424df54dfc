id: chat-completions
apiVersion: 1
description: One tolerant client for every server that speaks OpenAI's chat completions.
main: index.ts
requires: [http, optional-parameters]
provides: [chat-client]
uses: [model-failures]
readsSettings: [maxOutputTokens, minP, presencePenalty, reasoningEffort, repetitionPenalty, temperature, topK, topP]
