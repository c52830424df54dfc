id: notifications
apiVersion: 1
description: Shows the operating system's own notifications.
main: index.ts
provides: [notifier]
settings:
  systemNotifications:
    description: Show a system notification when work finishes, fails or needs approval.
    type: boolean
    default: true
    x-scope: user
contributes:
  commands:
    - name: test-notification
      title: Test System Notification
      description: Show a test notification.
      surfaces: [cli, palette]
      examples: [sleepycode test-notification]
