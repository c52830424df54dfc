id: agents
apiVersion: 1
description: Agents and chat modes, written as YAML files
main: index.ts
provides: [agents]
points:
  agents:
    description: An agent or chat mode
    schema: ../../schemas/agent.schema.json
contributes:
  fileKinds:
    - { name: agent-yaml, point: agents, patterns: ["agents/*.yml", "agents/*.yaml"], format: yaml }
