id: notifications
apiVersion: 1
description: Tells you when a run waits, fails or finishes, on the desktop, through ntfy or through a webhook.
main: index.ts
provides: [notifier]
uses: [http, secrets, sessions, threads]
optional: [host-secrets, redaction, web-client]
readsSettings: [shareKeys]
settings:
  systemNotifications:
    description: Show a system notification when work finishes, fails or needs approval.
    type: boolean
    default: true
    x-scope: user
  ntfyUrl:
    description: The address of the ntfy topic to notify. To keep it secret or to add a token, use the "notifications add" command.
    type: string
    x-scope: user
  webhookUrl:
    description: The address to which notifications are posted as JSON. To keep it secret, use the "notifications add" command.
    type: string
    x-scope: user
  notificationDetails:
    description: Also send the thread's name, the folder and the request, error or answer to ntfy and the webhook. Secrets are removed.
    type: boolean
    default: false
    x-scope: user
  notifyAfterSeconds:
    description: A run in the foreground notifies ntfy and the webhook only after this long without a message or an answer from you.
    type: number
    minimum: 0
    maximum: 86400
    default: 120
    x-scope: user
contributes:
  runHooks:
    - { name: notifications, order: 100, when: { anySetting: [ntfyUrl, webhookUrl], background: true } }
  healthChecks:
    - { name: notifications }
  commands:
    - name: test-notification
      title: Test Notifications
      description: Send a test notification to the desktop, ntfy and the webhook.
      surfaces: [cli, palette]
      examples: [sleepycode test-notification]
    - name: notifications add
      title: Add ntfy or a Webhook
      description: Notify an ntfy topic or a webhook. Its address and token are stored as a secret.
      surfaces: [cli, palette]
      arguments: [{ name: target }]
      examples: [sleepycode notifications add ntfy]
    - name: notifications remove
      title: Remove ntfy or the Webhook
      description: Stop notifying ntfy or the webhook, and delete its secret.
      surfaces: [cli, palette]
      arguments: [{ name: target }]
      examples: [sleepycode notifications remove webhook]
