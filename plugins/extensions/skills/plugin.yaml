id: skills
apiVersion: 1
description: Tells the model about SKILL.md skills, and loads them on demand.
main: index.ts
provides: [skills]
uses: [file-views, front-matter, paths]
readsSettings: [toolOutputMaxChars]
points:
  skills:
    description: A SKILL.md skill
    schema: ../../../schemas/skill.schema.json
settings:
  disabledSkills:
    description: Skills to disable. * matches any text.
    type: array
    items: { type: string }
    default: []
    x-stricter: more
contributes:
  fileKinds:
    - name: skill
      point: skills
      patterns:
        # Where the first SleepyCode extension installed them.
        - ~/.config/Code/User/globalStorage/tahsinarafat.sleepycode-agent/skills/**/SKILL.md
        - ~/Library/Application Support/Code/User/globalStorage/tahsinarafat.sleepycode-agent/skills/**/SKILL.md
        - ~/AppData/Roaming/Code/User/globalStorage/tahsinarafat.sleepycode-agent/skills/**/SKILL.md
        - ~/.vscode-server/data/User/globalStorage/tahsinarafat.sleepycode-agent/skills/**/SKILL.md
        - ~/.gemini/skills/**/SKILL.md
        - ~/.config/opencode/skills/**/SKILL.md
        - ~/.kilocode/skills/**/SKILL.md
        - ~/.roo/skills/**/SKILL.md
        - ~/.cline/skills/**/SKILL.md
        - ~/.cursor/skills/**/SKILL.md
        - ~/.copilot/skills/**/SKILL.md
        - ~/.codex/skills/**/SKILL.md
        - ~/.claude/skills/**/SKILL.md
        - ~/.agents/skills/**/SKILL.md
        - ./.kilocode/skills/**/SKILL.md
        - ./.roo/skills/**/SKILL.md
        - ./.cline/skills/**/SKILL.md
        - ./.cursor/skills/**/SKILL.md
        - ./.github/skills/**/SKILL.md
        - ./.claude/skills/**/SKILL.md
        - ./.agents/skills/**/SKILL.md
        - skills/**/SKILL.md
  promptSections:
    - { name: skills, order: 10 }
  attachmentKinds:
    - { name: skill, description: A skill's instructions, icon: mortar-board, takesValue: true, order: 5 }
  tools:
    - name: use_skill
      icon: library
      view: { type: markdown }
      description: Load a skill's instructions, or one of its files. To search for a skill, pass keywords as the name.
      readOnly: true
      input:
        type: object
        required: [name]
        properties:
          name: { type: string }
          file: { type: string }
          page: { type: integer }
  commands:
    - name: skills list
      description: List the skills, where each comes from, and any errors.
      examples: [sleepycode skills list --json]
    - name: skills enable
      description: Enable a skill.
      arguments: [{ name: name, required: true }]
      examples: [sleepycode skills enable pdf]
    - name: skills disable
      description: Disable a skill, and keep its files.
      arguments: [{ name: name, required: true, suggest: skill }]
      examples: [sleepycode skills disable pdf]
    - name: skill
      description: Run a task with a skill.
      surfaces: [slash]
      arguments: [{ name: name, required: true, suggest: skill }, { name: task, rest: true }]
