id: commit-messages
apiVersion: 1
description: Drafts commit messages in the repository's style.
main: index.ts
provides: [commit-messages]
uses: [git, models, paths]
optional: [redaction]
