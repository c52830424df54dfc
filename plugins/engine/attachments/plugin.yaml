id: attachments
apiVersion: 1
description: Attaches files, folders, images and diffs to a prompt.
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
    description: The maximum number of characters in one attachment. Longer text is truncated, and the model is told.
    type: integer
    minimum: 1000
    default: 60000
contributes:
  attachmentKinds:
    - {
        name: file,
        description: "A file, or a range of lines such as a.ts:10-20",
        icon: file,
        takesValue: true,
        order: -3,
      }
    - { name: folder, description: The list of files in a folder, icon: folder, takesValue: true, order: -2 }
    - { name: diff, description: The uncommitted changes, icon: diff }
    - { name: image, description: An image, icon: file-media, takesValue: true }
