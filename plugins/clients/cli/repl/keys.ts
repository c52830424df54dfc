import { columns } from "#kernel/api";

export const KEYS = columns([
  ["Enter", "Send the message. During a run, the agent reads it at its next step."],
  ["Tab", "Complete a /command, a skill or an @file. During a run, queue the message."],
  ["Ctrl-J, Alt-Enter", "Start a new line."],
  ["Up, Down", "Browse earlier prompts."],
  ["Escape", "Stop the run."],
  ["Ctrl-C", "Stop the run, or clear the editor. Press twice in an empty editor to exit."],
  ["Ctrl-D", "Exit."],
  ["Ctrl-Z", "Suspend. Run fg in the shell to return."],
]);
