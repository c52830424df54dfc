id: code-assist
apiVersion: 1
description: Asks a model to complete code at a cursor, or to rewrite a selection.
main: index.ts
hosts: [vscode, library]
requires: [models, paths]
provides: [code-assist]
optional: [redaction]
readsSettings: [model]
settings:
  autocompleteEnabled:
    description: Suggest code as ghost text while you type. Each pause sends the lines around the cursor to a model.
    type: boolean
    default: false
    x-scope: user
  autocompleteModel:
    description: The model for ghost text. If empty, the light tier of the main model's provider is used, or the main model if there is no such tier.
    type: string
    default: ""
    x-scope: user
  autocompleteDebounceMs:
    description: How long typing must pause before ghost text is requested, in milliseconds.
    type: integer
    minimum: 0
    maximum: 10000
    default: 200
  autocompleteContextLines:
    description: How many lines on each side of the cursor are sent with a request for ghost text.
    type: integer
    minimum: 0
    maximum: 500
    default: 15
  autocompleteFillIn:
    description: Use the server's fill-in-the-middle API for ghost text, if it has one. When this is off, a chat request is always sent.
    type: boolean
    default: true
