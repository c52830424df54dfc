id: named-shells
apiVersion: 1
description: Persistent shells that keep their folder, variables and servers across calls and threads.
main: index.ts
requires: [shell]
uses: [paths]
optional: [redaction]
contributes:
  toolGroups:
    - { name: shells, description: "persistent shells, for interactive programs" }
  tools:
    - name: shell_start
      icon: terminal
      group: shells
      description: Start a named shell, which keeps its folder, variables and programs until it is stopped. It has no terminal.
      input:
        type: object
        required: [name]
        properties:
          name: { type: string, pattern: "^[\\w.-]{1,40}$" }
          command: { type: string, description: A command to run immediately }
          cwd: { type: string }
          until: { type: string, description: Return when the output matches this regular expression }
          timeout: { type: number, description: "Seconds to wait: 2, or 30 with until" }
    - name: shell_send
      icon: terminal
      group: shells
      description: Run a command in a named shell or, if a command is running, send it a line of input.
      input:
        type: object
        required: [name, command]
        properties:
          name: { type: string }
          command: { type: string }
          until: { type: string }
          timeout: { type: number }
    - name: shell_read
      icon: terminal
      group: shells
      readOnly: true
      polls: true
      description: Get a shell's new output.
      input: { type: object, required: [name], properties: { name: { type: string } } }
    - name: shell_wait
      icon: terminal
      group: shells
      readOnly: true
      polls: true
      description: Wait until the output since the last send matches a regular expression, or the command ends.
      input:
        type: object
        required: [name]
        properties:
          name: { type: string }
          pattern: { type: string }
          timeout: { type: number, description: Seconds; 30 by default }
    - name: shell_list
      icon: terminal
      group: shells
      readOnly: true
      description: List the named shells.
      input: { type: object, properties: {} }
    - name: shell_stop
      icon: terminal
      group: shells
      description: Stop a shell and its child processes.
      input: { type: object, required: [name], properties: { name: { type: string } } }
  commands:
    - name: shells list
      description: List the agent's named shells.
      surfaces: [slash]
    - name: shells stop
      description: Stop one of the agent's named shells.
      surfaces: [slash]
      arguments: [{ name: name, required: true }]
