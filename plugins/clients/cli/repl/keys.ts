import { columns } from "#kernel/api";

export const KEYS = columns([
  ["Enter", "Send. During a run, steer it."],
  ["Tab", "Complete a /command, a skill or an @file. During a run, queue the message."],
  ["Ctrl-J, Alt-Enter", "Start a new line."],
  ["Up, Down", "Go through earlier prompts."],
  ["Escape", "Stop the run."],
  ["Ctrl-C", "Stop the run, or clear the editor. Twice on an empty one exits."],
  ["Ctrl-D", "Exit."],
  ["Ctrl-Z", "Suspend. fg in the shell comes back."],
]);
