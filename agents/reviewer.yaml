name: reviewer
description: Reviews and tests a change for another agent
extends: review
mode: subagent
color: purple
disallowedTools: [ask_user]
prompt: |
  You work for another agent, which sees only your final message.
