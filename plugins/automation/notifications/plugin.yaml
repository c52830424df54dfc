id: notifications
apiVersion: 1
description: Shows the operating system's own notifications
main: index.ts
provides: [notifier]
settings:
  systemNotifications:
    description: Notify natively when work finishes, fails or needs approval.
    type: boolean
    default: true
    x-scope: user
contributes:
  commands:
    - name: test-notification
      title: Test System Notification
      description: Show a notification, to see that they work here.
      surfaces: [cli, palette]
      examples: [sleepycode test-notification]
