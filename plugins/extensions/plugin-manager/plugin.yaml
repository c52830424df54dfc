id: plugin-manager
apiVersion: 1
description: Creates, installs, tests, enables, disables and removes plugins.
main: index.ts
uses: [git]
readsSettings: [disabledPlugins]
contributes:
  commands:
    - name: plugins new
      title: New Plugin
      description: Create a working plugin with a test.
      surfaces: [cli, slash, palette]
      arguments: [{ name: id }]
      options: [{ name: user, description: "Create it in the SleepyCode home folder, so that every folder has it." }]
      examples: [sleepycode plugins new word-count]
    - name: plugins test
      description: Run a plugin's tests with node --test and the test kit.
      surfaces: [cli]
      arguments: [{ name: id-or-folder }]
      examples: [sleepycode plugins test word-count]
    - name: plugins install
      title: Install Plugin
      description: Install from a folder or a git URL, after showing what the plugin declares.
      surfaces: [cli, slash, palette]
      arguments: [{ name: source }]
      examples:
        [sleepycode plugins install ./word-count, "sleepycode plugins install https://example.com/word-count.git#v1"]
    - name: plugins remove
      description: Delete a plugin's folder.
      arguments: [{ name: id, required: true }]
      examples: [sleepycode plugins remove word-count]
    - name: plugins enable
      description: Enable a plugin.
      arguments: [{ name: id, required: true }]
      examples: [sleepycode plugins enable browser]
    - name: plugins disable
      description: Disable a plugin.
      arguments: [{ name: id, required: true }]
      examples: [sleepycode plugins disable browser]
