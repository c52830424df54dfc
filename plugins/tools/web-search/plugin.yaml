id: web-search
apiVersion: 1
description: Searches the web through SearXNG, Brave, Serper or DuckDuckGo.
main: index.ts
requires: [http, secrets]
points:
  searchEngines:
    description: A service that searches the web
    code: true
    schema:
      type: object
      required: [name]
      additionalProperties: false
      properties:
        name: { type: string, description: Its name in searchProvider. }
        order: { type: number, description: Engines with a lower number are tried first. }
        keyVariables:
          { type: array, items: { type: string }, description: The environment variables that may contain its API key. }
settings:
  searchProvider:
    description: The search engines to try, in order, separated by commas. By default, every engine that is set up is tried.
    type: string
    x-scope: user
  searxngUrl:
    description: The address of a SearXNG instance.
    type: string
    x-scope: user
  braveSearchUrl:
    description: The address of Brave's search API.
    type: string
    default: https://api.search.brave.com/res/v1/web/search
    x-scope: user
  serperUrl:
    description: The address of Serper's search API.
    type: string
    default: https://google.serper.dev/search
    x-scope: user
  duckDuckGoUrl:
    description: The address of DuckDuckGo's plain HTML search.
    type: string
    default: https://html.duckduckgo.com/html/
    x-scope: user
contributes:
  searchEngines:
    - { name: searxng }
    - { name: brave, keyVariables: [BRAVE_API_KEY, BRAVE_SEARCH_API_KEY] }
    - { name: serper, keyVariables: [SERPER_API_KEY] }
    - { name: duckduckgo, order: 100 }
  tools:
    - name: web_search
      icon: globe
      group: web
      readOnly: true
      description: Search the web.
      input:
        type: object
        required: [query]
        properties:
          query: { type: string, minLength: 1, maxLength: 400 }
          count: { type: integer, minimum: 1, maximum: 20 }
  commands:
    - name: search-key
      title: Set a Web Search Key
      description: Save the API key for a search engine, such as brave or serper.
      surfaces: [cli, slash, palette]
      arguments: [{ name: engine }]
      examples: [sleepycode search-key brave]
