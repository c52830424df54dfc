import { scriptedModel } from "../../../support/model-server.ts";
import { openTerminal } from "../../../support/terminal.ts";

export const IDLE = /scripted · build .* \/help/;
export const userTexts = (project) => project.events("user").map(({ text }) => text);

export async function openRepl(project, script = [], { args = [], env = {} } = {}) {
  const model = await scriptedModel(script);
  const terminal = openTerminal(project, args, { model, env });
  await terminal.sees(IDLE);
  return { model, terminal };
}

/** A step that waits until it is let go. */
export function held(step) {
  let release;
  const gate = new Promise((resolve) => (release = resolve));
  return { step: () => gate.then(() => step), release };
}
