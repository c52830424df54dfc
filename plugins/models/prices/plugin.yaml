id: prices
apiVersion: 1
description: Prices and context windows, from a snapshot of the genai-prices registry.
main: index.ts
provides: [prices]
settings:
  prices:
    description: Prices in USD per million tokens, by provider/id or id, where * matches any text. They override the built-in prices.
    type: object
    default: {}
    additionalProperties:
      type: object
      required: [input, output]
      additionalProperties: false
      properties:
        input: { type: number, minimum: 0 }
        output: { type: number, minimum: 0 }
        cacheRead: { type: number, minimum: 0 }
        cacheWrite: { type: number, minimum: 0 }
    x-keep: true
