id: prompt-commands
apiVersion: 1
description: Turns Markdown files into slash commands.
main: index.ts
requires: [front-matter]
contributes:
  fileKinds:
    - name: command-markdown
      point: commands
      patterns:
        [~/.claude/commands/**/*.md, ./.claude/commands/**/*.md, ./.github/prompts/*.prompt.md, commands/**/*.md]
