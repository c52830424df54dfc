id: marketplace
apiVersion: 1
description: Finds skills and plugins in marketplaces, and fetches them from GitHub, git or a folder.
main: index.ts
requires: [skills, http]
provides: [marketplace, marketplace-browser, plugin-sources]
uses: [git, paths, plugin-installer, secrets]
settings:
  skillsmpUrl:
    description: The address of SkillsMP.
    type: string
    default: https://skillsmp.com
    x-scope: user
  githubApiUrl:
    description: The address of GitHub's API. GITHUB_TOKEN or GH_TOKEN is sent to it.
    type: string
    default: https://api.github.com
    x-scope: user
  githubRawUrl:
    description: The address that serves the files of GitHub's repositories.
    type: string
    default: https://raw.githubusercontent.com
    x-scope: user
  npmRegistryUrl:
    description: The npm registry for a marketplace's plugins that are npm packages.
    type: string
    default: https://registry.npmjs.org
    x-scope: user
contributes:
  toolGroups:
    - { name: marketplace, description: find and install skills }
  tools:
    - name: find_skills
      icon: library
      group: marketplace
      description: Search the SkillsMP marketplace for skills to install.
      readOnly: true
      input: { type: object, required: [query], properties: { query: { type: string }, page: { type: integer } } }
    - name: preview_skill
      icon: library
      group: marketplace
      description: Read a skill's instructions and file list before installing it.
      readOnly: true
      input:
        type: object
        required: [source]
        properties:
          source: { type: string, description: "owner/repo, or a GitHub or SkillsMP link" }
          skill: { type: string, description: Which one, if the repository has several }
    - name: install_skill
      icon: library
      group: marketplace
      description: Install a skill that you have previewed, when the user wants it. The user is always asked.
      input: { type: object, required: [name], properties: { name: { type: string } } }
  commands:
    - name: skills search
      description: Search SkillsMP. With no words, show the most popular.
      arguments: [{ name: words, rest: true }]
      options:
        - { name: recent, description: Sort by last change. }
        - { name: page, placeholder: N, description: The page of results. }
      examples: [sleepycode skills search web scraping]
    - name: skills preview
      description: Show a skill's instructions, files and source without installing it.
      arguments: [{ name: source, required: true }]
      options: [{ name: skill, placeholder: NAME, description: The skill to use if the source has several. }]
      examples: [sleepycode skills preview anthropics/skills --skill pdf]
    - name: skills install
      title: Install Skill
      description: Install from owner/repo, a GitHub or SkillsMP link, a git URL or a folder.
      surfaces: [cli, slash, palette]
      arguments: [{ name: source }]
      options:
        - { name: skill, placeholder: NAME, description: The skill to use if the source has several. }
        - { name: all, description: Install every skill in the source. }
        - { name: project, description: "Install into this folder's .sleepycode, not the SleepyCode home folder." }
      examples: [sleepycode skills install anthropics/skills --skill pdf]
    - name: skills update
      description: Show what has changed at the source, then update. With no name, update every installed skill.
      arguments: [{ name: name, suggest: skill }]
      examples: [sleepycode skills update pdf]
    - name: skills remove
      description: Delete an installed skill.
      arguments: [{ name: name, required: true, suggest: skill }]
      examples: [sleepycode skills remove pdf]
    - name: plugins search
      description: Search the plugin marketplaces that you have added. With no words, list all their plugins.
      arguments: [{ name: words, rest: true }]
      examples: [sleepycode plugins search code review]
    - name: plugins marketplaces
      description: Add, list, refresh or remove marketplaces of plugins.
      arguments: [{ name: add|list|refresh|remove }, { name: source-or-name }]
      examples:
        - sleepycode plugins marketplaces add anthropics/claude-plugins-official
        - sleepycode plugins marketplaces list --json
        - sleepycode plugins marketplaces refresh
        - sleepycode plugins marketplaces remove claude-plugins-official
