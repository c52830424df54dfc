import type { Launch } from "#kernel/contracts/shell";

/** Nobody is at a terminal, so nothing may page, open an editor or ask. */
const UNATTENDED: Launch["env"] = {
  PAGER: "cat",
  GIT_PAGER: "cat",
  GH_PAGER: "cat",
  MANPAGER: "cat",
  SYSTEMD_PAGER: "cat",
  AWS_PAGER: "",
  EDITOR: "false",
  VISUAL: "false",
  // Accepts the prepared message, so that a merge or a rebase can finish.
  GIT_EDITOR: "true",
  GIT_SEQUENCE_EDITOR: "true",
  GIT_TERMINAL_PROMPT: "0",
  GCM_INTERACTIVE: "never",
  GH_PROMPT_DISABLED: "1",
  SSH_ASKPASS_REQUIRE: "never",
  DEBIAN_FRONTEND: "noninteractive",
  npm_config_update_notifier: "false",
  TERM: "dumb",
  NO_COLOR: "1",
  // Otherwise a command that is stopped loses its buffered output.
  PYTHONUNBUFFERED: "1",
  // VS Code sets it for its extension host, and it breaks any Electron program that a command starts.
  ELECTRON_RUN_AS_NODE: undefined,
};

/** `withheld` lists the variables that contain provider keys. Windows ignores the case of a name. */
export function commandEnvironment(env: Launch["env"], withheld: string[]): Launch["env"] {
  const names = new Set(withheld.map((name) => name.toUpperCase()));
  return {
    ...Object.fromEntries(Object.entries(env).filter(([name]) => !names.has(name.toUpperCase()))),
    ...UNATTENDED,
  };
}
