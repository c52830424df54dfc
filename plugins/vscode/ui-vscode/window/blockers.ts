import type { Blocker } from "#kernel/contracts/chat";

/** Why the agent is off in a window, and the VS Code command that fixes it. */
export const BLOCKERS: Record<Blocker, { problem: string; label: string; command: string }> = {
  "no-folder": {
    problem: 'SleepyCode needs a folder to work in. Open one, or run "SleepyCode: Set Working Directory".',
    label: "Open a folder",
    command: "vscode.openFolder",
  },
  restricted: {
    problem: "SleepyCode is off in Restricted Mode. Trust this folder to use it.",
    label: "Manage workspace trust",
    command: "workbench.trust.manage",
  },
};
