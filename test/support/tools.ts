// Has the built product make tool calls, for tests of a tool.
import { call, say, scriptedModel } from "./model-server.ts";
import { openSession } from "./plugins.ts";

/** Opens the project in Open access. The function returned makes one call in one thread, and gives its logged result. */
export async function toolCaller(project, { overrides, ...options } = {}) {
  const model = await scriptedModel();
  const opened = await openSession(project, { model, overrides: { approvalMode: "open", ...overrides }, ...options });
  async function use(name, input) {
    model.add(call(name, input), say("Done."));
    await opened.prompt();
    return opened.events("tool-result").at(-1);
  }
  return Object.assign(use, { model, ...opened });
}
