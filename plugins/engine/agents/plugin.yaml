id: agents
apiVersion: 1
description: Agents and chat modes, written as YAML files.
main: index.ts
provides: [agents]
optional: [restrictions, skills]
readsSettings: [approvalMode, disabledTools, permissions]
points:
  agents:
    description: An agent or chat mode
    schema: ../../../schemas/agent.schema.json
    restricts:
      [extends, tools, disallowedTools, approval, rules, editPaths, skills, subagents, maxSteps, maxCost, worktree]
settings:
  customAgents:
    description: Load agents from the SleepyCode home folder and the workspace, in addition to the built-in agents.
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
      description: List the agents and chat modes, where each comes from, and any errors.
      examples: [sleepycode agents list --json]
    - name: agents new
      title: New Agent
      description: Create an agent file from a template.
      surfaces: [cli, slash, palette]
      arguments: [{ name: name }]
      options:
        [
          {
            name: user,
            description: "Save the agent in the SleepyCode home folder, so that every workspace can use it.",
          },
        ]
      examples: [sleepycode agents new migrator]
    - name: agents validate
      description: Check all agent files, and show the line and cause of each problem.
      examples: [sleepycode agents validate]
    - name: handoff
      description: Pass the last result to the next agent, for example from plan to build.
      arguments: [{ name: note, rest: true }]
      examples: ['sleepycode --agent plan "Add paging"', sleepycode handoff]
