import { columns } from "#kernel/api";

/** Windows terminals keep Ctrl-V for pasting text. */
const PASTE_IMAGE = process.platform === "win32" ? "Alt-V" : "Ctrl-V";

export const KEYS = columns([
  ["Enter", "Send the message. During a run, the agent reads it at its next step."],
  ["Tab", "Complete a /command, a skill or an @file. During a run, queue the message."],
  ["Shift-Tab", "Change the mode: ask, auto-edits, auto or plan."],
  ["!command", "Run a shell command. The agent gets its output with your next message."],
  ["Ctrl-J, Alt-Enter", "Start a new line."],
  ["Up, Down", "Browse earlier prompts."],
  ["Ctrl-R", "Search earlier prompts."],
  ["Ctrl-G, Ctrl-X Ctrl-E", "Write the message in your editor ($VISUAL or $EDITOR)."],
  [PASTE_IMAGE, "Attach the image on the clipboard. You can also drop an image file."],
  ["Ctrl-O", "Show the full output of the last turn's tool calls."],
  ["Ctrl-B", "Move the agent's running command to the background."],
  ["Escape", "Stop the run."],
  ["Ctrl-C", "Stop this terminal's run, or clear the editor. Press twice in an empty editor to exit."],
  ["Ctrl-D", "Exit. A run can continue in the background."],
  ["Ctrl-Z", "Suspend. Run fg in the shell to return."],
]);
