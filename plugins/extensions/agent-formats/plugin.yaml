id: agent-formats
apiVersion: 1
description: Loads agents written for Claude Code, Copilot, opencode and Roo.
main: index.ts
requires: [front-matter]
contributes:
  fileKinds:
    - name: agent-markdown
      point: agents
      patterns:
        - ~/.claude/agents/**/*.md
        - ~/.copilot/agents/*.md
        - ~/.config/opencode/agent/**/*.md
        - ~/.config/opencode/agents/**/*.md
        - ./.claude/agents/**/*.md
        - ./.github/chatmodes/*.md
        - ./.github/agents/*.md
        - ./.opencode/agent/**/*.md
        - ./.opencode/agents/**/*.md
        - agents/**/*.md
    - name: agent-roo
      point: agents
      patterns: [./.roomodes, ./.kilocodemodes, agents/.roomodes, agents/*.roomodes]
