# Two extensions to the protocol that SleepyCode does not have.
client:
  - auth/client-credentials-jwt
  - auth/cross-app-access-complete-flow
