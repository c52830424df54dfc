id: provider-sleepyai
apiVersion: 1
description: SleepyAI sign-in, its catalog of chat models with Auto, and the account's plan, balance and limits.
main: index.ts
requires: [secrets, chat-client, model-facts]
provides: [sleepyai-account]
uses: [oauth]
optional: [spending]
settings:
  sleepyaiUrl:
    description: SleepyAI's website.
    type: string
    pattern: "^https?://"
    default: https://www.sleepyai.org
    x-env: SLEEPY_WEBSITE_URL
    x-scope: user
  sleepyaiServiceUrl:
    description: The address of SleepyAI's sign-in and API, if it differs from the website.
    type: string
    pattern: "^https?://"
    x-env: SLEEPY_DASHBOARD_URL
    x-scope: user
  sleepyaiAccountUrl:
    description: SleepyAI's page for plans and top-ups, if not /dashboard on its website.
    type: string
    pattern: "^https?://"
    x-env: SLEEPY_ACCOUNT_URL
    x-scope: user
contributes:
  providers:
    - name: sleepyai
      description: The models of your SleepyAI account. "auto" is the cheapest.
      order: -100
      ownsPrefix: true
      keyVariables: [SLEEPYAI_API_KEY]
      tiers: { light: auto }
  logins:
    - { name: sleepyai, title: SleepyAI, description: Sign in with your browser., inBrowser: true, order: -100 }
    - name: sleepyai-device
      title: SleepyAI, with a code
      description: Sign in from another device, for example when you work on a remote machine.
      secondary: true
      order: 300
  commands:
    - name: account
      title: Show SleepyAI Plan and Billing
      description: Show your SleepyAI plan, balance, limits and usage.
      surfaces: [cli, slash, palette]
      options:
        - { name: open, description: Open the page for plans and top-ups. }
      examples: [sleepycode account --open]
