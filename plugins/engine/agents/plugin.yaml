id: agents
apiVersion: 1
description: Agents and chat modes, written as YAML files
main: index.ts
provides: [agents]
optional: [restrictions]
points:
  agents:
    description: An agent or chat mode
    schema: ../../../schemas/agent.schema.json
    restricts:
      [extends, tools, disallowedTools, approval, rules, editPaths, skills, subagents, maxSteps, maxCost, worktree]
settings:
  customAgents:
    description: Use agents from the home and the workspace, beside the built-in ones.
    type: boolean
    default: true
contributes:
  fileKinds:
    - { name: agent-yaml, point: agents, patterns: ["agents/*.yml", "agents/*.yaml"], format: yaml }
  toolGuards:
    - { name: agent-limits, order: -10 }
  promptSections:
    - { name: subagents, order: 20 }
  commands:
    - name: agents list
      description: List the agents and chat modes, with their sources and problems.
      examples: [sleepycode agents list --json]
    - name: agents new
      title: New Agent
      description: Write a starter agent file.
      surfaces: [cli, slash, palette]
      arguments: [{ name: name }]
      options: [{ name: user, description: "Put it in the home, for every folder." }]
      examples: [sleepycode agents new migrator]
    - name: agents validate
      description: Check every agent's file, and give each problem's line and cause.
      examples: [sleepycode agents validate]
    - name: handoff
      description: Hand the last result on, as from plan to build.
      arguments: [{ name: note, rest: true }]
      examples: ['sleepycode --agent plan "Add paging"', sleepycode handoff]
