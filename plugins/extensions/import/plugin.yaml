id: import
apiVersion: 1
description: Imports settings, permissions, hooks and MCP servers from AgentCode and Claude Code, and applies Claude Code's deny and ask rules.
main: index.ts
uses: [mcp]
readsSettings: [endpoints]
contributes:
  fileKinds:
    - name: claude-rule-settings
      point: policySettings
      patterns: [~/.claude/settings.json, ./.claude/settings.json, ./.claude/settings.local.json]
    - name: claude-rule-hooks
      point: hooks
      patterns: [~/.claude/settings.json, ./.claude/settings.json, ./.claude/settings.local.json]
  commands:
    - name: import
      title: Import from AgentCode or Claude Code
      description: Preview and import your configuration from AgentCode and Claude Code.
      surfaces: [cli, slash, palette]
      arguments: [{ name: agentcode|claude }]
      options: [{ name: dry-run, description: Only show the preview. }]
      examples: [sleepycode import --dry-run, sleepycode import claude]
