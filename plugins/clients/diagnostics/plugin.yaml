id: diagnostics
apiVersion: 1
description: Commands that show what is loaded, set and trusted, and what is wrong.
main: index.ts
uses: [plugin-installer]
optional: [mcp, restrictions]
contributes:
  commands:
    - name: plugins list
      title: List Plugins
      description: List the plugins, where each comes from, and why any did not load.
      surfaces: [cli, slash, palette]
      examples: [sleepycode plugins list --json]
    - name: plugins validate
      description: Check one plugin's folder, or all plugins and configuration files.
      arguments: [{ name: folder }]
      examples: [sleepycode plugins validate .sleepycode/plugins/word-count]
    - name: doctor
      title: Check Setup
      description: Check the installation, settings, plugins and model. If you name a model, a short test conversation is sent to it, for a few cents.
      surfaces: [cli, slash, palette]
      arguments: [{ name: model }]
      examples: [sleepycode doctor, sleepycode doctor MODEL, sleepycode doctor --model MODEL --json]
    - name: settings
      description: Show each setting's value and where it comes from.
      arguments: [{ name: key }]
      examples: [sleepycode settings, sleepycode settings approvalMode]
    - name: trust
      title: Trust This Folder
      description: Trust the folder as it is now, so that its plugins, hooks and settings apply. With paths, trust only those items.
      surfaces: [cli, slash, palette]
      arguments: [{ name: path, rest: true }]
      options:
        - { name: revoke, description: Stop trusting the folder. }
        - {
            name: import,
            description: "Let this folder's instruction files import the given files, which are outside it.",
          }
        - { name: list, description: "Show what is waiting for your approval, without changing anything." }
      examples: [sleepycode trust --list, sleepycode trust, sleepycode trust .mcp.json, sleepycode trust --revoke]
