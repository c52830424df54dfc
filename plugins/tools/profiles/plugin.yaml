id: profiles
apiVersion: 1
description: Finds how each project in the workspace is run, tested, built and linted
main: index.ts
requires: [shell]
provides: [profiles]
uses: [paths]
optional: [file-list]
readsSettings: [sandbox, toolTimeoutSeconds]
points:
  profileDetectors:
    description: Reads one language's manifests
    code: true
    schema:
      type: object
      required: [name, manifests, extensions]
      additionalProperties: false
      properties:
        name: { type: string, description: The language. }
        order: { type: number, description: Lower comes first. }
        manifests: { type: array, items: { type: string }, description: A folder with one of these files is a project. }
        extensions: { type: array, items: { type: string }, description: "Those of its source files, such as .py." }
settings:
  executionProfiles:
    description: Commands in place of the detected ones, by profile name. An empty command turns one off.
    type: object
    default: {}
    additionalProperties:
      type: object
      additionalProperties: false
      properties:
        run: { type: string }
        test: { type: string }
        build: { type: string }
        lint: { type: string }
        typecheck: { type: string }
        activate: { type: string }
contributes:
  profileDetectors:
    - {
        name: node,
        manifests: [package.json],
        extensions: [.js, .jsx, .mjs, .cjs, .ts, .tsx, .mts, .cts, .vue, .svelte],
      }
    - name: python
      manifests: [pyproject.toml, setup.py, setup.cfg, requirements.txt, Pipfile, environment.yml, environment.yaml]
      extensions: [.py, .pyi]
    - { name: rust, manifests: [Cargo.toml], extensions: [.rs] }
    - { name: go, manifests: [go.mod], extensions: [.go] }
  toolGroups:
    - { name: project, description: "run tests; find the project's commands" }
  tools:
    - name: run_tests
      icon: beaker
      group: project
      description: Run a project's tests, and get the failures without the rest of the log.
      input:
        type: object
        properties:
          path: { type: string, description: "A file or folder in the project, where there are several" }
          args: { type: array, items: { type: string }, description: "For the test runner, to pick tests" }
          timeout: { type: number, description: Seconds }
    - name: project_commands
      icon: terminal
      group: project
      readOnly: true
      description: List how each project here is run, tested, built and linted.
      input: { type: object, properties: {} }
  commands:
    - name: profiles list
      title: Show Execution Profiles
      description: Show how each project here is run, tested, built and linted.
      surfaces: [cli, slash, palette]
      examples: [sleepycode profiles list]
    - name: profiles set
      description: Set one of a profile's commands for this folder. With no command, it is detected again.
      arguments: [{ name: profile, required: true }, { name: action, required: true }, { name: command, rest: true }]
      examples: ['sleepycode profiles set python run "python -m app"']
