id: attachments
apiVersion: 1
description: Attaches files, folders, images and diffs to a prompt
main: index.ts
provides: [attachments]
uses: [file-list, file-views, git, paths]
optional: [redaction]
points:
  attachmentKinds:
    description: Something that a user can attach to a prompt
    schema: ../../../schemas/attachment-kind.schema.json
    code: true
settings:
  attachmentMaxChars:
    description: The most characters of one attachment. The rest is cut, and the model is told.
    type: integer
    minimum: 1000
    default: 60000
contributes:
  runHooks:
    - { name: attachments, order: -20 }
  attachmentKinds:
    - { name: file, description: "A file, or its lines as in a.ts:10-20", icon: file, takesValue: true, order: -3 }
    - { name: folder, description: The list of a folder's files, icon: folder, takesValue: true, order: -2 }
    - { name: diff, description: The uncommitted changes, icon: diff }
    - { name: image, description: An image, icon: file-media, takesValue: true }
