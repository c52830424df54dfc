id: secrets
apiVersion: 1
description: Finds keys in the environment, a trusted project's .env, the editor's store, the keychain or an owner-only file.
main: index.ts
provides: [secrets]
uses: [locks]
optional: [host-secrets]
readsSettings: [endpoints]
settings:
  credentialStore:
    description: Where login keeps keys. "auto" is the system keychain, or an owner-only file where there is none.
    type: string
    enum: [auto, file]
    default: auto
    x-env: SLEEPYCODE_CREDENTIAL_STORE
    x-scope: user
  shareKeys:
    description: VS Code keeps new keys where the terminal and scheduled tasks can use them, not in its own store.
    type: boolean
    default: false
    x-scope: user
contributes:
  commands:
    - name: share-keys
      title: Share Keys with the Terminal
      description: Move VS Code's keys and sign-in to the store that the terminal and scheduled tasks use.
      surfaces: [palette]
  healthChecks:
    - { name: keys }
